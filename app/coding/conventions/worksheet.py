"""The worksheet that the rules edit: a note's suggestions, and what was set aside."""

import re
from abc import abstractmethod
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from notecoder.coding.conventions.affirmed_text import AffirmedText, Span
from notecoder.coding.encounter import Encounter
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.labels.tables import CodeTables
from notecoder.coding.match.candidates import Reason
from notecoder.coding.match.phrase_finder import NOT_THE_CASE
from notecoder.text.assertion import UNCERTAIN
from notecoder.text.note import Note

OUTRIGHT_EXACTNESS = 0.85


class Mention(NamedTuple):
    words: tuple[int, ...]  # Positions in the note, rising.
    flags: int = 0
    quality: float = 1.0
    exactness: float = 1.0  # These two are as in Matches.


@dataclass(slots=True)
class Suggestion:
    code: str
    score: float
    mentions: list[Mention]  # The best first.
    rule: str | None = None
    partner: str | None = None  # The other half of an etiology and manifestation pair.


class SetAside(NamedTuple):
    reason: Reason
    mentions: list[Mention]


class CodeRanges(Container[str]):
    """A code system's own kind of set, which finds its members without trying every code."""

    @abstractmethod
    def among(self, sorted_codes: list[str]) -> set[str]: ...


class _View:
    def __init__(self, members: list[Suggestion]) -> None:
        self.members = members
        self._codes = sorted(suggestion.code for suggestion in members)

    def among(self, codes: Container[str] | None) -> list[Suggestion]:
        if codes is None:
            return list(self.members)
        # Most rules ask for codes that the note has none of.
        if isinstance(codes, CodeRanges) and not (codes := codes.among(self._codes)):
            return []
        return [suggestion for suggestion in self.members if suggestion.code in codes]


@dataclass
class Worksheet:
    note: Note
    encounter: Encounter  # Completed from the note.
    knowledge: Knowledge
    forbidden: Container[str]  # By the setting, or by the age or sex that the caller gave.
    threshold: float
    suggestions: dict[str, Suggestion]
    set_aside: dict[str, SetAside] = field(default_factory=dict)

    @property
    def labels(self) -> LabelSpace:
        return self.knowledge.labels

    @property
    def tables(self) -> CodeTables:
        return self.knowledge.tables

    def recommends(self, suggestion: Suggestion) -> bool:
        return suggestion.score >= self.threshold

    def listed(self, codes: Container[str] | None = None) -> list[Suggestion]:
        """Best first, as are the next two."""
        return self._ranked.among(codes)

    def accepted(self, codes: Container[str] | None = None) -> list[Suggestion]:
        return self._accepted.among(codes)

    def named(self, codes: Container[str]) -> list[Suggestion]:
        """Those that the note names outright, recommended or not."""
        return self._named.among(codes)

    def add(self, code: str, score: float, mentions: list[Mention], rule: str | None) -> None:
        if not self.labels.is_billable(code) or code in self.forbidden:
            return
        self._changed()
        self.set_aside.pop(code, None)
        held = self.suggestions.get(code)
        if held is None or (not self.recommends(held) and score > held.score):
            self.suggestions[code] = Suggestion(code, score, mentions, rule)
        else:
            held.score, held.rule = max(held.score, score), held.rule or rule

    def recode(self, suggestion: Suggestion, code: str, rule: str | None) -> None:
        if code != suggestion.code and self.labels.is_billable(code) and code not in self.forbidden:
            self.suggestions.pop(suggestion.code, None)
            self.add(code, suggestion.score, suggestion.mentions, rule)

    def overrule(self, suggestion: Suggestion, rule: str) -> None:
        if self.recommends(suggestion):
            self._changed()
            suggestion.score *= self.threshold / 2  # Still listed, and well under the bar.
        suggestion.rule = rule

    def put_aside(self, suggestion: Suggestion, reason: Reason) -> None:
        self._changed()
        self.suggestions.pop(suggestion.code, None)
        self.set_aside[suggestion.code] = SetAside(reason, suggestion.mentions)

    def find_all(
        self, pattern: str, about: Suggestion | None = None
    ) -> Iterator[tuple[re.Match[str], Mention]]:
        """Matches in what the note affirms, or in its sentences about one code."""
        for span in self._spans(about):
            for found, words in self._affirmed.search(pattern, span).values():
                yield found, self._mention(words)

    def find_near(self, pattern: str, about: Suggestion, reach: int) -> Iterator[Mention]:
        """Of those, the ones that start within `reach` words of a mention of the code."""
        words = {word for mention in about.mentions for word in mention.words}
        near = sorted({word + step for word in words for step in range(-reach, reach + 1)})
        for span in self._spans(about):
            if found := self._affirmed.search(pattern, span):
                yield from (self._mention(found[first][1]) for first in near if first in found)

    def find(self, pattern: str, about: Suggestion | None = None) -> Mention | None:
        return next((mention for _, mention in self.find_all(pattern, about)), None)

    def _spans(self, about: Suggestion | None) -> list[Span]:
        if about is None:
            return [(0, len(self.note.words))]
        return list(dict.fromkeys(self.note.sentence_span(m.words[0]) for m in about.mentions))

    def _mention(self, words: range) -> Mention:
        return Mention(tuple(words), int(self.note.flags[words[-1]]))

    def _changed(self) -> None:
        for view in ("_ranked", "_accepted", "_named"):
            vars(self).pop(view, None)

    @cached_property
    def _ranked(self) -> _View:
        return _View(sorted(self.suggestions.values(), key=attrgetter("score"), reverse=True))

    @cached_property
    def _accepted(self) -> _View:
        return _View(list(takewhile(self.recommends, self._ranked.members)))

    @cached_property
    def _named(self) -> _View:
        ranked = self._ranked.members
        return _View(
            [
                s
                for s in ranked
                if self.recommends(s) or s.mentions[0].exactness > OUTRIGHT_EXACTNESS
            ]
        )

    @cached_property
    def _affirmed(self) -> AffirmedText:
        outpatient = self.encounter.setting == "outpatient"
        return AffirmedText(self.note, hidden_flags=NOT_THE_CASE | UNCERTAIN * outpatient)
