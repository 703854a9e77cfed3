"""The only way that a rule reads the note: through a mention, in or beside its own sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from notecoder.coding.conventions.mention import Mention
from notecoder.text.assertion import NEGATED
from notecoder.text.note import Note

# In words. One sentence may be the whole note, and be asked about for each of its codes.
LONGEST_REACH = 40

# The reader is taught only the names of conditions, and a rule may ask for any word.
DENIALS = frozenset({"no", "not", "without", "never", "denies"})

Found = tuple[re.Match[str], Mention]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    # A leading space is found much faster than a word boundary.
    return re.compile(rf" (?:{pattern})(?![^ ])")


class Sentences:
    """Patterns match whole words: folded, spelled out and one space apart."""

    def __init__(self, note: Note) -> None:
        self._note = note
        self._text = " " + " ".join(note.words)
        self._offsets = [0, *accumulate(len(word) + 1 for word in note.words)]
        self._spans: dict[int, tuple[int, int]] = {}

    def mention(self, words: range) -> Mention:
        note, first, last = self._note, words[0], words[-1]
        flags = int(note.flags[first] | note.flags[last])
        if (
            first
            and note.words[first - 1] in DENIALS
            and note.clause[first - 1] == note.clause[first]
        ):
            flags |= NEGATED
        return Mention(
            tuple(words), flags, 1, 1, int(note.sentence[first]), int(note.section[first])
        )

    def around(self, mention: Mention, reach: int = LONGEST_REACH) -> range:
        """The mention's words, and as many of its sentence's on either side."""
        if mention.sentence not in self._spans:
            self._spans[mention.sentence] = self._note.sentence_span(mention.words[0])
        first, end = self._spans[mention.sentence]
        return range(max(first, mention.words[0] - reach), min(end, mention.words[-1] + 1 + reach))

    def beside(self, mention: Mention, step: int) -> Mention | None:
        """The sentence before (-1) or after (1), unless there is none or it is too long."""
        self.around(mention)
        first, end = self._spans[mention.sentence]
        word = end if step > 0 else first - 1
        if not 0 <= word < len(self._note.words):
            return None
        span = self.around(self.mention(range(word, word + 1)))
        return self.mention(span) if len(span) <= LONGEST_REACH else None

    def search(self, pattern: str, span: range) -> Iterator[Found]:
        """`span` is one that `around` or a mention's attributes gave."""
        offsets = self._offsets
        for match in _compiled(pattern).finditer(
            self._text, offsets[span.start], offsets[span.stop]
        ):
            first = bisect_right(offsets, match.start()) - 1
            yield match, self.mention(range(first, bisect_right(offsets, match.end() - 1)))

    def text(self, span: range) -> str:
        return " ".join(self._note.words[span.start : span.stop])

    def is_whole(self, span: range) -> bool:
        """In one clause, and no piece of an abbreviation, as "angiotensin" is of ACE."""
        note, first, last = self._note, span[0], span[-1]
        cut_before = first > 0 and note.starts[first - 1] == note.starts[first]
        cut_after = span.stop < len(note.words) and note.starts[span.stop] == note.starts[last]
        return note.clause[first] == note.clause[last] and not (cut_before or cut_after)

    def in_one_clause(self, one: int, other: int) -> bool:
        return bool(self._note.clause[one] == self._note.clause[other])
