"""Reads a mention's attributes from the words beside it, up to the next thing that is named."""

import re
import tomllib
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from notecoder.coding.conventions.mention import Attributes, Mention
from notecoder.coding.conventions.sentences import Sentences
from notecoder.text.assertion import HISTORICAL, NEGATED
from notecoder.text.note import Note

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_CUES = "|".join(
    f"(?P<{attribute}__{value}>{pattern})"
    for attribute, values in _TABLE.items()
    for value, pattern in values.items()
)
_FLARE = "acute_on_chronic"  # It outranks a nearer "chronic".
_LOOKS_FORWARD = re.compile(r"(?:after|from|post)$")
_JOINS = re.compile(r"\b(?:and|with|but|for|or|was|is|who|which)\b")
# In words.
_ADJECTIVE_REACH, _LINK_REACH, _LONGEST_CAUSE, _REACH = 3, 6, 6, 12


class _Cue(NamedTuple):
    attribute: str
    value: str
    words: range
    flags: int


class AttributeReader:
    def __init__(self, note: Note, sentences: Sentences, named: Container[int]) -> None:
        """`named` holds the words of the likely mentions, which a cue does not reach across."""
        self._sentences, self._named = sentences, named
        self._clause: list[int] = note.clause.tolist()
        self._cues: dict[range, list[_Cue]] = {}
        self._read: dict[tuple[int, int], Attributes] = {}

    def read(self, mention: Mention) -> Attributes:
        ends = mention.words[0], mention.words[-1]
        if ends not in self._read:
            self._read[ends] = Attributes(**dict(reversed(list(self._stated(mention)))))
        return self._read[ends]

    def _stated(self, mention: Mention) -> Iterator[tuple[str, Any]]:
        """The nearest first."""
        sentence = self._sentences.around(mention)
        cues = self._cues_in(sentence)
        own = range(mention.words[0], mention.words[-1] + 1)
        cue_words = {word for cue in cues for word in cue.words}
        for cue in sorted(cues, key=lambda c: (c.value != _FLARE, len(_between(own, c.words)))):
            between = _between(own, cue.words)
            if cue.flags & NEGATED and cue.attribute != "onset":
                continue
            is_clear = len(between) <= _REACH and not self._names_any(between, cue_words)
            if cue.attribute == "intent":
                if mention.is_past or not cue.flags & HISTORICAL:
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
            elif is_clear and (cue.attribute == "onset" or self._describes(cue, own, cue_words)):
                yield cue.attribute, cue.value

    def _cues_in(self, sentence: range) -> list[_Cue]:
        if sentence not in self._cues:
            self._cues[sentence] = [
                _Cue(attribute, value, range(found.words[0], found.words[-1] + 1), found.flags)
                for match, found in self._sentences.search(_CUES, sentence)
                for attribute, _, value in [str(match.lastgroup).partition("__")]
            ]
        return self._cues[sentence]

    def _names_any(self, words: range, cue_words: Container[int]) -> bool:
        return any(word in self._named and word not in cue_words for word in words)

    def _describes(self, cue: _Cue, own: range, cue_words: Container[int]) -> bool:
        """An adjective stands just before its noun, or after it with no noun of its own."""
        between, after = _between(own, cue.words), cue.words.stop
        if cue.words.start < own.start:
            return (
                len(between) <= _ADJECTIVE_REACH
                and self._clause[cue.words.start] == self._clause[own.start]
                and not _JOINS.search(self._sentences.text(between))
            )
        return (
            cue.words.start < own.stop
            or after == len(self._clause)
            or self._clause[after] != self._clause[after - 1]
            or after in cue_words
            or (after not in self._named and (not between or cue.attribute == "stage"))
        )

    def _cause(self, cue: _Cue, own: range, sentence: range, is_clear: bool) -> range | None:
        first, end, clause = cue.words.start, cue.words.stop, self._clause
        between = _between(own, cue.words)
        if len(between) > _LINK_REACH:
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
