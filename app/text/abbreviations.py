"""Spells out abbreviations, choosing among senses by case and by the words nearby."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_AMBIGUOUS: dict[str, dict[str, frozenset[str]]] = {
    short: {sense: frozenset(cues.split()) for sense, cues in senses.items()}
    for short, senses in _TABLE["ambiguous"].items()
}
_ALSO_WORDS: dict[str, str] = _TABLE["also_words"]
_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5"}
_NUMBERED = frozenset({"type", "stage", "grade", "class", "ckd", "dm", "bipolar", "cin"})
_INTRODUCES = frozenset(
    """of with has for severe mild moderate critical known cell relapsed acute remitting advanced
    progressive""".split()
)
_FOLLOWS = frozenset("who and flare exacerbation relapse diagnosed".split())
_CUE_REACH = 6


class Abbreviations:
    def __init__(self, learned: Mapping[str, str]) -> None:
        """`learned` has one sense for each abbreviation. The table beside this file outranks it."""
        listed = _AMBIGUOUS.keys() | _ALSO_WORDS.keys()
        plain = {short: sense for short, sense in learned.items() if short not in listed}
        self._plain: dict[str, list[str]] = {
            short: sense.split() for short, sense in (plain | _TABLE["plain"]).items()
        }
        self.known = frozenset(self._plain.keys() | listed | _NUMERALS.keys())

    def spell_out(
        self, words: list[str], index: int, written: str, ends_clause: bool, case_tells: bool
    ) -> list[str]:
        """The words that `words[index]` stands for in its sentence."""
        word, before = words[index], words[index - 1] if index else ""
        if word in _NUMERALS and before in _NUMBERED:
            return [_NUMERALS[word]]
        if word in _ALSO_WORDS:
            closed = ends_clause or words[index + 1] in _FOLLOWS
            placed_as_noun = closed and before in _INTRODUCES
            if not (written.isupper() if case_tells else placed_as_noun):
                return [word]
            if word not in _AMBIGUOUS:
                return _ALSO_WORDS[word].split()
        if word in _AMBIGUOUS:
            nearby = words[max(index - _CUE_REACH, 0) : index + _CUE_REACH + 1]
            senses = _AMBIGUOUS[word]
            return max(senses, key=lambda sense: len(senses[sense].intersection(nearby))).split()
        return self._plain.get(word, [word])
