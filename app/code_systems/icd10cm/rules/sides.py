"""Which side of the body a code is for."""

import re

from notecoder.code_systems.icd10cm.body_parts import PartSides
from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.completion import choices, details, twin_with
from notecoder.code_systems.icd10cm.twins import is_one_character_off, without_details, without_side
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.sides import sides_nearby, sides_stated
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_DIAGNOSES, _OF_AN_EYE = CodeSet("A00-Z99"), CodeSet("H00-H59 S05")
# Titles name these limbs in other words than notes do.
_LIMBS = {
    "lower": r"legs?|lower (?:extremit\w+|limbs?)|calf|shin|thigh|foot|ankle",
    "upper": r"arms?|upper (?:extremit\w+|limbs?)|forearm|hand",
    "leg": r"\w+",  # Where arteries are coded by side at all, they are the legs'.
}
_ANY_LIMB = frozenset({"limb", "extremity", "side", "eye", "ear"})
_LEAST_CHANCE = 0.1
_LEFT_HANDED = (
    r"(?:left|l) (?:handed|hand dominant|hander)|lefty|(?:handedness|dominant (?:hand|side)"
    r"|hand dominance)(?: is)? left|writes with (?:his|her) left"
)
_HAND_REACH = 4  # In sentences.


@rule(Step.SHARPEN)
def part_with_a_side(sheet: Worksheet) -> None:
    """ "Unspecified finger" has no side, so a side calls for the finger that the note names."""
    for vague in sheet.listed(_DIAGNOSES):
        if vague.score < _LEAST_CHANCE or not _is_sideless(sheet, vague.code):
            continue
        sided = [c for c in _neighbours(sheet, vague.code) if details(sheet, c).side == "right"]
        if sided and sides_stated(sheet, vague.mentions):
            stems = [sheet.labels.twins(code)[0] for code in sided]
            shared = set.intersection(*(_words(sheet, code) for code in (vague.code, *stems)))
            for stem in [s for s in stems if _names(sheet, vague, _words(sheet, s) - shared)][:1]:
                sheet.replace([vague], stem, "The note names the part and its side.")


def _is_sideless(sheet: Worksheet, code: str) -> bool:
    return "unspecified" in sheet.labels.title(code) and choices(sheet, code, "side") == {""}


def _names(sheet: Worksheet, vague: Suggestion, part: set[str]) -> bool:
    words = part - _ANY_LIMB
    return bool(words) and all(sheet.find(_LIMBS.get(w, f"{w}s?"), vague, reach=6) for w in words)


@rule(Step.COMPLETE)
def side(sheet: Worksheet) -> None:
    sided = [s for s in sheet.listed(_DIAGNOSES) if len(choices(sheet, s.code, "side")) > 1]
    parts = PartSides(sheet)
    for suggestion in sided:
        sides = sides_stated(sheet, suggestion.current or suggestion.mentions)
        if not sides and suggestion.code in _OF_AN_EYE:
            said = sheet.search("od|os", suggestion, reach=4)
            sides = frozenset("right" if found[0].endswith("d") else "left" for found, _ in said)
        if not sides and suggestion.current:
            nearby = sheet.recommends(suggestion) and sides_nearby(
                sheet, suggestion.current, {suggestion.code}
            )
            sides = nearby or parts.of(suggestion.code)
        sheet.complete(suggestion, _codes_for(sheet, suggestion, sides))


def _codes_for(sheet: Worksheet, suggestion: Suggestion, sides: frozenset[str]) -> list[str]:
    code = suggestion.code
    if not sides:
        return [twin_with(sheet, code, "side", ["", "unilateral"]) or _sideless(sheet, code)]
    if len(sides) > 1 and (both := twin_with(sheet, code, "side", ["bilateral"])):
        return [both]
    found = (twin_with(sheet, code, "side", [side, "unilateral", ""]) for side in sorted(sides))
    return list(dict.fromkeys(_by_dominance(sheet, suggestion, twin or code) for twin in found))


def _by_dominance(sheet: Worksheet, suggestion: Suggestion, code: str) -> str:
    """Unless the note says which, the right side is dominant and the left is not."""
    side, dominance, *_ = details(sheet, code)
    if not dominance:
        return code
    near = sheet.neighbours(suggestion.mentions[0], _HAND_REACH, _HAND_REACH)
    if sheet.find("non ?dominant", suggestion):
        is_dominant = False
    elif sheet.find(_LEFT_HANDED, suggestion, *near, any_status=True):
        is_dominant = side == "left"
    else:
        is_dominant = side == "right" or bool(sheet.find("(?<!hand )dominant", suggestion))
    return twin_with(sheet, code, "dominance", ["non" * (not is_dominant) + "dominant"]) or code


def _sideless(sheet: Worksheet, code: str) -> str:
    """For "right index finger" with no side given, it is "unspecified finger"."""
    own = _words(sheet, code)
    plain = [
        other
        for other in _neighbours(sheet, code, whole_category=True)
        if "unspecified" in sheet.labels.title(other).lower() and not details(sheet, other).side
    ]

    def distance(other: str) -> tuple[int, int]:
        return len(_words(sheet, other) - own), len(own - _words(sheet, other))

    return min(plain, key=distance, default=code)


def _neighbours(sheet: Worksheet, code: str, whole_category: bool = False) -> list[str]:
    labels = sheet.labels
    heading = code[:3] if whole_category or code[:5] not in labels.index else code[:5]
    leaves = (labels.codes[leaf] for leaf in labels.billable_under(labels.index[heading]))
    alike = (other for other in leaves if other[7:] == code[7:] and other != code)
    return [
        other
        for other in alike
        if is_one_character_off(code, other) or (whole_category and code.startswith(other[:-1]))
    ]


def _words(sheet: Worksheet, code: str) -> set[str]:
    title = without_side(without_details(code, sheet.labels.title(code)))
    return set(re.findall(r"\w+", title)) - {"unspecified", "of", "the"}
