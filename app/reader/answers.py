"""The questions that the reader answers of every word, and their possible answers."""

from enum import IntEnum, auto
from itertools import accumulate


class Status(IntEnum):
    PRESENT = 0  # Had now or in this stay. Of a procedure: done in it.
    PROBABLE = auto()  # The working diagnosis, hedged.
    PAST = auto()  # Over before this encounter.
    CONSIDERED = auto()  # In a differential, or what a test looks for.
    DENIED = auto()
    PLANNED = auto()
    FAMILY = auto()
    OTHER = auto()  # Of someone who is no blood relative.
    NAMED = auto()  # In a warning, a test's name, a screening and the like.
    HOMONYM = auto()  # The word has another sense here.


UNSTATED = ""
ATTRIBUTES = {
    "side": (UNSTATED, "left", "right", "bilateral"),
    "acuity": (UNSTATED, "acute", "chronic", "acute_on_chronic"),
    "severity": (UNSTATED, "mild", "moderate", "severe"),
    "stage": (UNSTATED, "stage1", "stage2", "stage3", "stage4", "stage5"),
    "intent": (UNSTATED, "accident", "self_harm", "assault", "undetermined", "adverse"),
    "onset": (UNSTATED, "poa", "hospital"),
}

_SIZES = {"status": len(Status)} | {name: len(values) for name, values in ATTRIBUTES.items()}
# Where each question's answers stand among the network's outputs.
COLUMNS = {
    name: slice(end - size, end)
    for (name, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
}
OUTPUTS = sum(_SIZES.values())
