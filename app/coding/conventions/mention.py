"""One place where a note names something, and what it says of it there."""

from typing import Literal, NamedTuple

from notecoder.text.assertion import HISTORICAL

Side = Literal["left", "right", "bilateral"]
Acuity = Literal["acute", "chronic", "acute_on_chronic"]
Severity = Literal["mild", "moderate", "severe"]
Stage = Literal["stage1", "stage2", "stage3", "stage4", "stage5"]
Intent = Literal["accident", "self_harm", "assault", "undetermined", "adverse"]
Onset = Literal["poa", "hospital"]


class Attributes(NamedTuple):
    """None where the note does not say."""

    side: Side | None = None
    acuity: Acuity | None = None
    severity: Severity | None = None
    stage: Stage | None = None
    intent: Intent | None = None
    onset: Onset | None = None
    cause: range | None = None  # These two are positions in the note.
    date: range | None = None


class Mention(NamedTuple):
    words: tuple[int, ...]  # Positions in the note, rising.
    flags: int = 0
    quality: float = 1.0
    exactness: float = 1.0  # These two are as in Matches.
    sentence: int = 0
    section: int = 0
    attributes: Attributes = Attributes()
    past_chance: float = 0.0  # The reader's, that it was over before this encounter.

    @property
    def is_past(self) -> bool:
        return bool(self.flags & HISTORICAL)

    def overlaps(self, other: "Mention") -> bool:
        return not set(self.words).isdisjoint(other.words)
