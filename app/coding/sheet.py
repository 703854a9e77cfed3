"""The worksheet that the rules edit: a note's suggestions, and what was set aside."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from app.arrays import Ints
from app.codes.labels import LabelSpace
from app.codes.tables import CodeTables
from app.coding.candidates import Reason
from app.coding.encounter import Encounter
from app.coding.reading import NOT_THE_CASE
from app.text.assertion import UNCERTAIN
from app.text.note import Note

# F1 is highest when the bar is near half of the F1 that can be reached.
RECOMMENDED_FROM = 0.36
# What a rule leaves a code that it overrules: listed, and under the bar.
_OVERRULED = 0.2


class Mention(NamedTuple):
    words: tuple[int, ...]  # Positions in the note, rising.
    flags: int = 0
    merit: float = 1.0
    weight: float = 0.0


@dataclass
class Suggestion:
    code: str
    score: float
    mentions: list[Mention]  # The best first.
    rule: str | None = None
    partner: str | None = None  # The other half of an etiology and manifestation pair.

    @property
    def recommended(self) -> bool:
        return self.score >= RECOMMENDED_FROM


class SetAside(NamedTuple):
    reason: Reason
    mentions: list[Mention]


@dataclass
class Sheet:
    note: Note
    encounter: Encounter  # Completed from the note.
    labels: LabelSpace
    tables: CodeTables
    forbidden: Container[str]  # By the setting, or by the age or sex that the caller gave.
    suggestions: dict[str, Suggestion]
    set_aside: dict[str, SetAside] = field(default_factory=dict)

    def listed(self, codes: Container[str]) -> list[Suggestion]:
        found = (s for code, s in self.suggestions.items() if code in codes)
        return sorted(found, key=lambda suggestion: -suggestion.score)

    def accepted(self, codes: Container[str] | None = None) -> list[Suggestion]:
        """The recommended suggestions, best first."""
        found = [s for s in self.suggestions.values() if s.score >= RECOMMENDED_FROM]
        return sorted(
            (s for s in found if codes is None or s.code in codes), key=lambda s: -s.score
        )

    def add(self, code: str, score: float, mentions: list[Mention], rule: str | None) -> None:
        if not self.labels.is_billable(code) or code in self.forbidden:
            return
        self.set_aside.pop(code, None)
        held = self.suggestions.get(code)
        if held is None or (not held.recommended and score > held.score):
            self.suggestions[code] = Suggestion(code, score, mentions, rule)
        else:
            held.score, held.rule = max(held.score, score), held.rule or rule

    def recode(self, suggestion: Suggestion, code: str, rule: str | None) -> None:
        if code != suggestion.code and self.labels.is_billable(code) and code not in self.forbidden:
            self.suggestions.pop(suggestion.code, None)
            self.add(code, suggestion.score, suggestion.mentions, rule)

    def overrule(self, suggestion: Suggestion, rule: str) -> None:
        if suggestion.recommended:
            suggestion.score, suggestion.rule = suggestion.score * _OVERRULED, rule

    def put_aside(self, suggestion: Suggestion, reason: Reason) -> None:
        self.suggestions.pop(suggestion.code, None)
        self.set_aside[suggestion.code] = SetAside(reason, suggestion.mentions)

    def find_all(
        self, pattern: str, about: Suggestion | None = None
    ) -> Iterator[tuple[re.Match[str], Mention]]:
        """Matches of whole words in what the note affirms, or in the sentences about one code.

        The pattern sees folded, spelled-out words, one space apart, and never crosses a sentence.
        """
        text, offsets = self._affirmed
        spans = [(0, len(self.note.words))]
        if about is not None:
            spans = list(dict.fromkeys(self.note.sentence_span(m.words[0]) for m in about.mentions))
        compiled = re.compile(rf"\b(?:{pattern})\b")
        for first, end in spans:
            for found in compiled.finditer(text, offsets[first], offsets[end]):
                start, stop = offsets.searchsorted([found.start(), found.end() - 1], "right") - 1
                yield found, Mention(tuple(range(start, stop + 1)), int(self.note.flags[stop]))

    def find(self, pattern: str, about: Suggestion | None = None) -> Mention | None:
        return next((mention for _, mention in self.find_all(pattern, about)), None)

    @cached_property
    def _affirmed(self) -> tuple[str, Ints]:
        note = self.note
        hidden = NOT_THE_CASE | UNCERTAIN * (self.encounter.setting == "outpatient")
        last_words = np.diff(note.sentence, append=-1) != 0
        words = [
            ("_" if flags & hidden else word) + ("\n" if last else " ")
            for word, flags, last in zip(
                note.words, note.flags.tolist(), last_words.tolist(), strict=True
            )
        ]
        return "".join(words), np.array([0, *accumulate(map(len, words))])
