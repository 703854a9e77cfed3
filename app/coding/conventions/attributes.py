"""A mention's attributes: the reader's, and those of the words beside it."""

import re
import tomllib
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from notecoder.coding.conventions.mention import Attributes, Mention
from notecoder.coding.conventions.sentences import DENIALS, Sentences
from notecoder.reader.reading import Reading
from notecoder.text.note import Note

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_CUES = "|".join(
    f"(?P<{attribute}__{value}>{pattern})"
    for attribute, values in _TABLE.items()
    for value, pattern in values.items()
)
_LOOKS_FORWARD = re.compile(r"(?:after|from|post)$")
# In words.
_ADJECTIVE_REACH, _LINK_REACH, _LONGEST_CAUSE, _REACH = 3, 6, 6, 12


class _Cue(NamedTuple):
    attribute: str
    value: str
    words: range
    is_past: bool


class AttributeReader:
    def __init__(
        self, note: Note, sentences: Sentences, reading: Reading, named: Container[int]
    ) -> None:
        """`named` holds the words of the likely mentions, which a cue does not reach across."""
        self._sentences, self._reading, self._named = sentences, reading, named
        self._clause: list[int] = note.clause.tolist()
        self._cues: dict[range, list[_Cue]] = {}
        self._read: dict[tuple[int, int], Attributes] = {}

    def read(self, mention: Mention) -> Attributes:
        ends = mention.words[0], mention.words[-1]
        if ends not in self._read:
            read = self._reading.attributes(mention.words).items()
            values: dict[str, Any] = {
                name: value for name, value in read if value and name != "stage"
            }
            self._read[ends] = Attributes(**values | dict(reversed(list(self._stated(mention)))))
        return self._read[ends]

    def _stated(self, mention: Mention) -> Iterator[tuple[str, Any]]:
        """The nearest first."""
        sentence = self._sentences.around(mention)
        cues = self._cues_in(sentence)
        own = range(mention.words[0], mention.words[-1] + 1)
        cue_words = {word for cue in cues for word in cue.words}
        for cue in sorted(cues, key=lambda c: len(_between(own, c.words))):
            between = _between(own, cue.words)
            is_clear = len(between) <= _REACH and not self._names_any(between, cue_words)
            if cue.attribute == "intent":
                if not self._is_denied(cue, sentence) and (mention.is_past or not cue.is_past):
                    yield cue.attribute, cue.value
            elif cue.attribute == "cause":
                if cause := self._cause(cue, own, sentence, is_clear):
                    yield cue.attribute, cause
            elif cue.attribute == "date":
                before = range(sentence.start, cue.words.start)
                if _LOOKS_FORWARD.search(self._sentences.text(cue.words)):
                    is_its_own = cue.words.start < own.start
                else:
                    is_its_own = cue.words.start > own.start or not self._names_any(before, ())
                if is_clear and is_its_own:
                    yield cue.attribute, cue.words
            elif is_clear and (cue.attribute == "onset" or self._describes(cue, own)):
                yield cue.attribute, cue.value

    def _cues_in(self, sentence: range) -> list[_Cue]:
        if sentence not in self._cues:
            self._cues[sentence] = [
                _Cue(attribute, value, range(found.words[0], found.words[-1] + 1), found.is_past)
                for match, found in self._sentences.search(_CUES, sentence)
                for attribute, _, value in [str(match.lastgroup).partition("__")]
            ]
        return self._cues[sentence]

    def _names_any(self, words: range, cue_words: Container[int]) -> bool:
        return any(word in self._named and word not in cue_words for word in words)

    def _describes(self, cue: _Cue, own: range) -> bool:
        """It stands just before the name, or after it and with no other name to follow."""
        if cue.words.start < own.start:
            return len(_between(own, cue.words)) <= 1
        after = cue.words.stop
        is_last = after == len(self._clause) or self._clause[after] != self._clause[after - 1]
        return cue.words.start < own.stop or is_last or after not in self._named

    def _is_denied(self, cue: _Cue, sentence: range) -> bool:
        before = range(max(cue.words.start - 2, sentence.start), cue.words.start)
        return not DENIALS.isdisjoint(self._sentences.text(before).split())

    def _cause(self, cue: _Cue, own: range, sentence: range, is_clear: bool) -> range | None:
        first, end, clause = cue.words.start, cue.words.stop, self._clause
        between = _between(own, cue.words)
        if len(between) > _LINK_REACH or self._is_denied(cue, sentence):
            return None
        if cue.value == "precedes":
            reaches = is_clear and first < own.stop and len(between) <= _ADJECTIVE_REACH
            start = max(first - _ADJECTIVE_REACH, sentence.start)
            words = [w for w in range(start, first) if clause[w] == clause[first - 1]]
        else:
            # "Nausea and vomiting due to codeine" blames it for both.
            reaches = first > own.start and (is_clear or clause[first] == clause[own[-1]])
            stop = min(end + _LONGEST_CAUSE, sentence.stop)
            words = [w for w in range(end, stop) if clause[w] == clause[end - 1]]
        return range(words[0], words[-1] + 1) if reaches and words else None


def _between(one: range, other: range) -> range:
    return range(min(one.stop, other.stop), max(one.start, other.start))
