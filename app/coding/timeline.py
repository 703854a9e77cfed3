"""What part of a stay each word of its text speaks of."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from notecoder.arrays import Ints
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.text.note import Note
from notecoder.text.sections import SECTION

_OF_ARRIVAL = [
    SECTION[name]
    for name in ("chief_complaint", "present_illness", "admission_diagnoses", "past_history")
]
_OF_THE_STAY = [SECTION[name] for name in ("hospital_course", "discharge_diagnoses")]

Named = tuple[str, list[Mention]]


class Phase(IntEnum):
    ARRIVAL = auto()
    FIRST_DAY = auto()
    LATER = auto()
    MUCH_LATER = auto()  # Too late to be what the first signs meant.
    LOOKING_BACK = auto()  # On the whole stay.
    UNKNOWN = auto()


@dataclass(frozen=True)
class Timeline:
    phases: Ints  # One a word.
    named: Sequence[Named]  # What each document names or considers.
    has_arrival_notes: bool = False  # Then what they show no sign of was not there.

    def phase(self, mention: Mention) -> int:
        return int(self.phases[mention.words[0]])

    def spans(self, phase: Phase) -> list[range]:
        edges = np.diff(self.phases == phase, prepend=False, append=False)
        return [range(*run) for run in np.flatnonzero(edges).reshape(-1, 2).tolist()]


def phases_of_note(note: Note) -> Ints:
    """By its sections. In a note with none, all that follows the admission looks back on it."""
    phases = np.full(len(note.words), Phase.UNKNOWN)
    if "admitted" in note.words:
        start, _ = note.sentence_span(note.words.index("admitted"))
        phases[start:][note.section[start:] == SECTION["none"]] = Phase.LOOKING_BACK
    phases[np.isin(note.section, _OF_THE_STAY)] = Phase.LOOKING_BACK
    phases[np.isin(note.section, _OF_ARRIVAL)] = Phase.ARRIVAL
    return phases


def plainly_named(suggestions: list[Suggestion], threshold: float) -> list[Named]:
    """The likely ones, and those on words of their own, which a hedge may have scored low."""
    taken = {w for s in suggestions if s.score >= threshold for m in s.mentions for w in m.words}
    return [
        (s.code, s.mentions)
        for s in suggestions
        if s.score >= threshold or (s.is_named and taken.isdisjoint(s.mentions[0].words))
    ]
