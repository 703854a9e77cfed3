"""Whether each diagnosis was present on admission, by the guidelines' Appendix I."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from pathlib import Path

import numpy as np

from notecoder.arrays import Ints
from notecoder.coding.claim import Poa
from notecoder.coding.conventions.mention import Mention, Onset
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.runtime.interruption import stopping_point
from notecoder.text.assertion import NEGATED, NOT_THE_CASE
from notecoder.text.note import Note
from notecoder.text.sections import SECTION

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_STATED: dict[str, Poa] = {"unknown": "U", "not_present": "N", "present": "Y"}
_STATEMENT = "|".join(f"(?P<{name}>{_WORDS[name]})" for name in _STATED)
_STATEMENT_REACH, _CUE_REACH = 10, 14  # In words.
_OF_ARRIVAL = [SECTION[s] for s in ("chief_complaint", "present_illness", "admission_diagnoses")]
_OF_THE_STAY = [SECTION[s] for s in ("hospital_course", "discharge_diagnoses")]


class Phase(IntEnum):
    """What part of the stay a word speaks of."""

    ARRIVAL = auto()
    FIRST_DAY = auto()
    LATER = auto()
    LOOKING_BACK = auto()  # On the whole stay.
    UNKNOWN = auto()


@dataclass(frozen=True)
class Timeline:
    phases: Ints  # One a word.
    named: Sequence[tuple[str, list[Mention]]]  # Codes as they were before any rule had run.
    has_arrival_notes: bool = False  # Then what they do not name was not there.


def phases_of_note(note: Note) -> Ints:
    """By its sections. In a note with none, all that follows the admission looks back on it."""
    phases = np.full(len(note.words), Phase.UNKNOWN)
    if "admitted" in note.words:
        _, end = note.sentence_span(note.words.index("admitted"))
        phases[end:][note.section[end:] == SECTION["none"]] = Phase.LOOKING_BACK
    phases[np.isin(note.section, _OF_THE_STAY)] = Phase.LOOKING_BACK
    phases[np.isin(note.section, _OF_ARRIVAL)] = Phase.ARRIVAL
    return phases


def timeline_of_note(note: Note, sheet: Worksheet) -> Timeline:
    return Timeline(phases_of_note(note), [(s.code, s.mentions) for s in sheet.named()])


def has_poa(sheet: Worksheet) -> bool:
    """A bundle with no list of exempt codes is of a system that reports no indicator."""
    return not sheet.is_outpatient and bool(sheet.knowledge.edits.listed("poa_exempt").any())


def date_onsets(sheet: Worksheet, timeline: Timeline) -> dict[str, Poa]:
    """Each recommended diagnosis's indicator. Its mentions are marked too, for the claim order."""
    diagnoses = [s for s in sheet.accepted() if sheet.knowledge.kind_of(s.code) == "diagnosis"]
    onsets = _Onsets(sheet, timeline, diagnoses)
    found = {s.code: onsets.of(s) for s in diagnoses}
    companions = sheet.knowledge.system.course.companions
    mains = [s for s in diagnoses if s.code not in companions and found[s.code] == "N"]
    late = {m.sentence for s in mains for m in s.mentions}
    exempt = sheet.knowledge.edits.listed("poa_exempt")
    for s in diagnoses:
        if s.code in companions and all(m.sentence in late for m in s.mentions):
            found[s.code] = "N"
        s.mentions = [_marked(mention, found[s.code]) for mention in s.mentions]
    return {c: "exempt" if exempt[sheet.labels.index[c]] else poa for c, poa in found.items()}


def _marked(mention: Mention, poa: Poa) -> Mention:
    onset: Onset | None = mention.attributes.onset
    if poa == "N" or onset == "hospital":
        onset = "hospital" if poa == "N" else None
    return mention._replace(attributes=mention.attributes._replace(onset=onset))


class _Onsets:
    def __init__(self, sheet: Worksheet, timeline: Timeline, diagnoses: list[Suggestion]) -> None:
        self._sheet, self._timeline = sheet, timeline
        self._course = sheet.knowledge.system.course
        self._named = {word for s in diagnoses for m in s.mentions if m.quality for word in m.words}
        self._on_arrival: defaultdict[int, set[str]] = defaultdict(set)  # By category.
        self._lasting_words: set[tuple[int, ...]] = set()
        for code, mentions in timeline.named:
            if arrived := list(filter(self._is_on_arrival, mentions)):
                self._on_arrival[self._category(code)].add(code)
                if code in self._course.lasting:
                    self._lasting_words.update(mention.words for mention in arrived)
        edges = np.flatnonzero(
            np.diff(timeline.phases == Phase.ARRIVAL, prepend=False, append=False)
        )
        self._arrival = [range(*run) for run in edges.reshape(-1, 2).tolist()]
        self._is_shown = cache(self._is_shown_on_arrival)

    def of(self, diagnosis: Suggestion) -> Poa:
        stopping_point()
        code, course, mentions = diagnosis.code, self._course, diagnosis.current
        stated = {self._stated(mention) for mention in diagnosis.mentions}
        if "N" in stated or "U" in stated:
            return "N" if "N" in stated else "U"
        if "Y" in stated or code in course.lasting or not mentions:
            return "Y"
        kin = self._on_arrival[self._category(code)]
        stem = self._sheet.knowledge.system.stem_of(self._sheet.labels, code)
        arose = any(map(self._arose, mentions))
        arrived = list(filter(self._is_on_arrival, mentions))
        if code in course.of_hospital:
            # A combination may have its chronic part from the admission, and the rest from later.
            arrived = [m for m in arrived if m.words not in self._lasting_words]
            mentions = [m for m in mentions if m.words not in self._lasting_words] or mentions
        if stem in kin or (arrived and not arose):
            return "Y"
        if arose:
            return "N"
        if any(map(self._came_with, mentions)) or self._has_signs(code):
            return "Y"
        return "N" if self._is_new(code, mentions, kin) else "Y"

    def _is_new(self, code: str, mentions: list[Mention], kin: set[str]) -> bool:
        """Nothing says when it began, so where it first appears has to."""
        phases = set(map(self._phase, mentions))
        if code in self._course.of_procedures:
            was_treated = any(
                self._sheet.knowledge.kind_of(s.code) == "procedure" for s in self._sheet.accepted()
            )
            return not kin and (self._timeline.has_arrival_notes or was_treated)
        if Phase.FIRST_DAY in phases and code not in self._course.of_treatment:
            return False
        return code in self._course.of_hospital and self._timeline.has_arrival_notes

    def _stated(self, mention: Mention) -> Poa | None:
        """By the nearest wording that no other diagnosis stands before."""
        first, last = mention.words[0], mention.words[-1]
        found = []
        for match, cue in self._sheet.search(
            _STATEMENT, mention, reach=_STATEMENT_REACH, any_status=True
        ):
            between = range(min(last, cue.words[-1]) + 1, max(first, cue.words[0]))
            is_before = cue.words[0] < first
            if self._named.isdisjoint(between) and not (is_before and self._closes_item(cue)):
                found.append((len(between), _STATED[str(match.lastgroup)]))
        return min(found)[1] if found else None

    def _closes_item(self, cue: Mention) -> bool:
        """As in "sepsis (POA), hypokalemia"."""
        before = range(self._sheet.sentences.around(cue, 3).start, cue.words[0])
        return not self._named.isdisjoint(before)

    def _arose(self, mention: Mention) -> bool:
        phase = self._phase(mention)
        if phase == Phase.ARRIVAL or self._came_with(mention):
            return False
        if mention.attributes.onset == "hospital":
            return True
        cue = self._cue("arose", mention)
        return phase != Phase.UNKNOWN and cue is not None and not self._cue("found", mention)

    def _came_with(self, mention: Mention) -> bool:
        came, arose = self._cue("came_with", mention), self._cue("arose", mention)
        if came and arose:
            return came.words > arose.words
        return came is not None

    def _cue(self, name: str, mention: Mention) -> Mention | None:
        """The last before the mention, or else the first after it with no other name between."""
        found = [
            m
            for _, m in self._sheet.search(_WORDS[name], mention, reach=_CUE_REACH, any_status=True)
        ]
        sentences, first, last = self._sheet.sentences, mention.words[0], mention.words[-1]
        is_list = mention.section == SECTION["discharge_diagnoses"]
        before = [
            m
            for m in found
            if m.words[0] <= last and (not is_list or sentences.in_one_clause(m.words[0], first))
        ]
        after = (
            m
            for m in found
            if m.words[0] > last
            and sentences.in_one_clause(last, m.words[0])
            and self._named.isdisjoint(range(last + 1, m.words[0] + 1))
        )
        return before[-1] if before else next(after, None)

    def _has_signs(self, code: str) -> bool:
        return any(code in codes and self._is_shown(words) for codes, words in self._course.signs)

    def _is_shown_on_arrival(self, pattern: str) -> bool:
        for span in self._arrival:
            stopping_point()
            if any(
                not m.flags & NOT_THE_CASE and not m.is_past
                for _, m in self._sheet.sentences.search(pattern, span)
            ):
                return True
        return False

    def _is_on_arrival(self, mention: Mention) -> bool:
        is_current = not mention.is_past and not mention.flags & NEGATED
        return self._phase(mention) == Phase.ARRIVAL and is_current and mention.quality > 0

    def _phase(self, mention: Mention) -> int:
        return int(self._timeline.phases[mention.words[0]])

    def _category(self, code: str) -> int:
        return int(self._sheet.knowledge.facts.category[self._sheet.labels.index[code]])
