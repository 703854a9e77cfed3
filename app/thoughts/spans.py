"""Cuts a text into clauses, sentences and passages, with their offsets."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

_CLAUSE_WORDS = 20
_SENTENCE_WORDS = 30
# Nearly every training thought is shorter, so the model has not learned to read more at once.
_PASSAGE_WORDS = 50
# "I failed" says something; a shorter piece is kept with its neighbour.
_FEWEST_CLAUSE_WORDS = 3

_CHUNK = re.compile(r"\S+")
_SENTENCE_END = re.compile(r"(?<=[.!?…])[\"'”’)]*\s+|[\r\n]\s*|(?<=[a-z][.!?])(?=[A-Z])")
_CLAUSE_END = re.compile(
    r"[,;:]\s+(?:(?:so|but|and|because)\s+)?|\s[-–—]+\s|—|\s(?:so|but|and)\s+(?=(?:i|im|it|its|he"
    r"|she|they|we|now|that|everyone|nobody)\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True, order=True)
class Span:
    """`text` is `source[start:end]`, counted in code points."""

    start: int
    end: int
    text: str

    @classmethod
    def of(cls, source: str, start: int, end: int) -> "Span":
        return cls(start, end, source[start:end])

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def trimmed(self) -> "Span":
        """Without its closing punctuation."""
        kept = self.text.rstrip(".,;:!?… ") or self.text
        return Span(self.start, self.start + len(kept), kept)


def sentences(text: str) -> list[Span]:
    """Patients often leave out full stops, so a very long sentence is cut into even parts."""
    bounds = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    return [part for bound in pairwise(bounds) for part in _parts(text, *bound, _SENTENCE_WORDS)]


def passages(text: str) -> list[Span]:
    """Runs of whole sentences that cover the text. A usual thought is one passage."""
    packed: list[Span] = []
    for sentence in sentences(text):
        if packed and len(text[packed[-1].start : sentence.end].split()) <= _PASSAGE_WORDS:
            packed[-1] = Span.of(text, packed[-1].start, sentence.end)
        else:
            packed.append(sentence)
    return packed


def clauses(text: str, within: Span) -> list[Span]:
    """The clauses of one passage, without the "so" or "but" that joins them."""
    found = []
    for sentence in sentences(within.text):
        start, end = within.start + sentence.start, within.start + sentence.end
        for joint in _CLAUSE_END.finditer(text, start, end):
            sides = text[start : joint.start()], text[joint.end() : end]
            if all(len(side.split()) >= _FEWEST_CLAUSE_WORDS for side in sides):
                found += _parts(text, start, joint.start(), _CLAUSE_WORDS)
                start = joint.end()
        found += _parts(text, start, end, _CLAUSE_WORDS)
    return found


def merged(text: str, spans: Iterable[Span]) -> list[Span]:
    """In order, with overlapping spans joined."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start < joined[-1].end:
            joined[-1] = Span.of(text, joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


def _parts(text: str, start: int, end: int, most_words: int) -> list[Span]:
    words = [word.span() for word in _CHUNK.finditer(text, start, end)]
    if not words:
        return []
    size = math.ceil(len(words) / math.ceil(len(words) / most_words))
    runs = (words[first : first + size] for first in range(0, len(words), size))
    return [Span.of(text, run[0][0], run[-1][1]) for run in runs]
