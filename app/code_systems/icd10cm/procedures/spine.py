"""The levels that a note gives, such as L4-S1, choose a spinal operation's tables and parts."""

from collections.abc import Sequence

from notecoder.code_systems.icd10cm.procedures.wording import beside
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.worksheet import Worksheet

# Vertebrae are numbered down from C1, and a joint or a disc has the number of the one above it.
_ABOVE = {"c": 0, "t": 7, "l": 19, "s": 24}
_LEVELS = r"([ctl])(\d\d?)(?: (?:through |to )?([ctls])?(\d\d?)(?! (?:mm|cm)))?"
_REACH = 14  # In words.
# Each region's joints, its body system, its disc, and its part by the least number of joints.
_REGIONS = [
    (range(1, 7), "0R", "3", {1: "1", 2: "2"}),
    (range(7, 8), "0R", "5", {1: "4"}),
    (range(8, 19), "0R", "9", {1: "6", 2: "7", 8: "8"}),
    (range(19, 20), "0R", "B", {1: "A"}),
    (range(20, 24), "0S", "2", {1: "0", 2: "1"}),
    (range(24, 25), "0S", "4", {1: "3"}),
]
_VERTEBRAE = {"c": ("0P", "3"), "t": ("0P", "4"), "l": ("0Q", "0")}
_DECOMPRESSIONS = {"c": "00NW0ZZ", "t": "00NX0ZZ", "l": "01NB0ZZ"}


def fusion(sheet: Worksheet, code: str, mentions: Sequence[Mention]) -> list[str]:
    joints = _joints(sheet, mentions)
    return [
        f"{system}G{parts[max(least for least in parts if least <= count)]}{code[4:]}"
        for region, system, _, parts in _REGIONS
        if (count := len(joints.intersection(region)))
    ]


def disc(sheet: Worksheet, code: str, mentions: Sequence[Mention]) -> list[str]:
    joints = _joints(sheet, mentions)
    regions = (row for row in _REGIONS if not joints.isdisjoint(row[0]))
    return [f"{system}{code[2]}{part}{code[4:]}" for _, system, part, _ in regions]


def vertebra(sheet: Worksheet, code: str, mentions: Sequence[Mention]) -> list[str]:
    parts = (_VERTEBRAE[region] for region in _regions(sheet, mentions))
    return [f"{system}{code[2]}{part}{code[4:]}" for system, part in parts]


def decompression(sheet: Worksheet, code: str, mentions: Sequence[Mention]) -> list[str]:
    return [_DECOMPRESSIONS[region] for region in _regions(sheet, mentions)]


def _regions(sheet: Worksheet, mentions: Sequence[Mention]) -> list[str]:
    found = (f for mention in mentions for _, f in beside(sheet, _LEVELS, mention, _REACH, _REACH))
    return sorted({match[1] for match, _ in found})


def _joints(sheet: Worksheet, mentions: Sequence[Mention]) -> set[int]:
    """From the mention that gives most, as the operation's title does."""
    most: set[int] = set()
    for mention in mentions:
        joints: set[int] = set()
        for _, (match, _) in beside(sheet, _LEVELS, mention, _REACH, _REACH):
            if match[4]:
                last = _ABOVE[match[3] or match[1]] + int(match[4])
                joints.update(range(_ABOVE[match[1]] + int(match[2]), last))
        most = max(most, joints, key=len)
    return most
