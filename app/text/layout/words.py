"""A note's words, with what stands between them."""

from dataclasses import dataclass

from notecoder.text.layout.spans import Span
from notecoder.text.tokens import Tokens


@dataclass(frozen=True)
class Words:
    tokens: Tokens
    gaps: list[str]  # What stands before each word, and last what follows the final one.
    opens: list[bool]  # Whether each word starts a sentence.

    def span(self, words: range) -> Span:
        closes_bracket = self.gaps[words.stop].startswith((")", "]"))
        return self.tokens.starts[words.start], self.tokens.ends[words[-1]] + closes_bracket

    def first_sentence(self, words: range) -> range:
        return range(words.start, next((i for i in words[1:] if self.opens[i]), words.stop))

    def last_sentence(self, words: range) -> range:
        return range(next((i for i in reversed(words) if self.opens[i]), words.start), words.stop)
