"""The side of a body part, where the note gives it away from the condition's name."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.labels.space import LabelSpace

# Each part as notes name it, and the codes that are of it though their titles don't say so.
_PARTS = {
    "shoulder|clavicle|rotator cuff": CodeSet("M75 S42.0-S42.2 S43 S46.0"),
    "elbow": CodeSet("G56.2 M77.0 M77.1 S42.4 S52.0 S52.1 S53"),
    "wrist|hand|forearm|finger|thumb": CodeSet("G56.0 M18 M65.3 M65.4 S52.2-S52.9 S60-S69"),
    "hip": CodeSet("M16 M70.6 S72.0-S72.2 S73"),
    "knee": CodeSet("M17 M22 M23 M71.2 M76.5 S82.0 S82.1 S83"),
    "ankle|foot|heel|toe": CodeSet("G57.6 M20.1-M20.4 M76.6 M77.3 S82.5-S82.8 S86.0 S90-S99"),
    "leg|lower extremity|calf": CodeSet("I82.4 I82.5 M54.3 M54.4 S82.2 S82.4"),
    "eye": CodeSet("H00-H59 S05"),
    "ear|tympanic membrane": CodeSet("H60-H95"),
    "breast": CodeSet("C50 D05 D24 N60-N64"),
    "kidney|renal": CodeSet("C64 D30.0 D41.0"),
    "ovary|ovarian|adnexa": CodeSet("C56 D27 N83"),
}
_IN_TITLES = {part: re.compile(rf"\b(?:{part})\b") for part in _PARTS}
_SIDED_PART = r"(left|right|bilateral|both) (?:(?!and )\w+ )?(?:{})s?".format(
    "|".join(f"({part})" for part in _PARTS)
)
_WITH_PARTS = CodeSet("C50-C64 G56-H95 I82 L02-L03 M00-M99 N60-N83 R22 S00-T34")
_AGREED = 0.8  # A note also examines the healthy side.
# A limb is also operated on for what ails the part beyond, as in an amputation.
_OPERATED_ALONE = re.compile(r"\b(?:joint|eye|ear|breast|kidney|ovary)\b")


def are_apart(labels: LabelSpace, operation: str, other: str) -> bool:
    """They are plainly of different parts, so the other's side is not the operation's."""
    own, theirs = _parts_of(labels, operation), _parts_of(labels, other)
    is_alone = _OPERATED_ALONE.search(labels.title(operation).lower())
    return bool(is_alone and own and theirs and set(own).isdisjoint(theirs))


def _parts_of(labels: LabelSpace, code: str) -> list[str]:
    title = labels.title(code)
    if kind_of(code) == "procedure":
        title = title.lower()
    elif parts := [part for part, codes in _PARTS.items() if code in codes]:
        return parts
    return [part for part, words in _IN_TITLES.items() if words.search(title)]


class PartSides:
    def __init__(self, sheet: Worksheet) -> None:
        self._sheet = sheet

    def of(self, code: str) -> frozenset[str]:
        """As in "Right knee pain ... Impression: meniscal tear". Empty where the note is split."""
        parts = _parts_of(self._sheet.labels, code)
        votes = sum((self._votes[part] for part in parts), Counter[str]())
        sides = [side for side, count in votes.items() if count >= _AGREED * votes.total()]
        return frozenset(sides).intersection(("left", "right"))

    @cached_property
    def _votes(self) -> defaultdict[str, Counter[str]]:
        sheet, parts = self._sheet, list(_PARTS)
        votes = defaultdict[str, Counter[str]](Counter)
        places = (m for m in sheet.mentions_of(_WITH_PARTS) if not m.is_past)
        found = {said.words: match for match, said in sheet.search(_SIDED_PART, *places)}
        for match in found.values():
            votes[parts[(match.lastindex or 2) - 2]][match[1]] += 1
        return votes
