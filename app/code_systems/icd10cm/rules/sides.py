"""Which side of the body a code is for."""

import re

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.completion import choices, details, twin_with
from notecoder.code_systems.icd10cm.twins import is_one_character_off, without_details, without_side
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.sides import sides_stated
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_DIAGNOSES = CodeSet("A00-Z99")
# The parts that a note examines on one side, and then names without it.
_REGIONS = [
    CodeSet("M00-M99 S40-S99 G56 G57 I82.4 I82.5 L03.0 L03.1 L97 R22.3 R22.4 T84"),
    CodeSet("H00-H59 S05"),
    CodeSet("H60-H95"),
    CodeSet("C50 D05 D24 N60-N64"),
]
_PART = re.compile(r"\b(?:shoulder|elbow|wrist|hand|finger|thumb|hip|knee|ankle|foot|toe)\b")
# Titles name these limbs in other words than notes do.
_LIMBS = {
    "lower": r"legs?|lower (?:extremit\w+|limbs?)|calf|shin|thigh|foot|ankle",
    "upper": r"arms?|upper (?:extremit\w+|limbs?)|forearm|hand",
    "leg": r"\w+",  # Where arteries are coded by side at all, they are the legs'.
}
_ANY_LIMB = frozenset({"limb", "extremity", "side", "eye", "ear"})
_LEAST_CHANCE = 0.1


@rule(Step.SHARPEN)
def part_with_a_side(sheet: Worksheet) -> None:
    """ "Unspecified finger" has no side, so a side calls for the finger that the note names."""
    for vague in sheet.listed(_DIAGNOSES):
        if vague.score < _LEAST_CHANCE or not _is_sideless(sheet, vague.code):
            continue
        sided = [c for c in _neighbours(sheet, vague.code) if details(sheet, c).side == "right"]
        if sided and sides_stated(sheet, vague.mentions):
            stems = (sheet.labels.twins(code)[0] for code in sided)
            for stem in [stem for stem in stems if _names_its_part(sheet, vague, stem)][:1]:
                sheet.replace([vague], stem, "The note names the part and its side.")


def _is_sideless(sheet: Worksheet, code: str) -> bool:
    return "unspecified" in sheet.labels.title(code) and choices(sheet, code, "side") == {""}


def _names_its_part(sheet: Worksheet, vague: Suggestion, stem: str) -> bool:
    added = _words(sheet, stem) - _words(sheet, vague.code) - _ANY_LIMB
    return bool(added) and all(sheet.find(_LIMBS.get(w, f"{w}s?"), vague, reach=6) for w in added)


@rule(Step.COMPLETE)
def side(sheet: Worksheet) -> None:
    sided = [s for s in sheet.listed(_DIAGNOSES) if len(choices(sheet, s.code, "side")) > 1]
    stated = {s: sides_stated(sheet, s.current or s.mentions) for s in sided}
    witnesses = {s: sides for s, sides in stated.items() if sides and s.is_named and not s.is_past}
    for suggestion in sided:
        sides = stated[suggestion] or _sides_of_its_region(sheet, suggestion, witnesses)
        sheet.complete(suggestion, _codes_for(sheet, suggestion, sides))


def _sides_of_its_region(
    sheet: Worksheet, suggestion: Suggestion, witnesses: dict[Suggestion, frozenset[str]]
) -> frozenset[str]:
    """As in "Right knee pain ... Impression: meniscal tear", where the note has only one side."""
    region = next((codes for codes in _REGIONS if suggestion.code in codes), ())
    own = set(_PART.findall(sheet.labels.title(suggestion.code)))
    parts = {
        s: set(_PART.findall(sheet.labels.title(s.code))) for s in witnesses if s.code in region
    }
    alike = [s for s in parts if own & parts[s]] or [s for s in parts if not (own and parts[s])]
    found = {witnesses[s] for s in alike if suggestion.current}
    return found.pop() if len(found) == 1 else frozenset()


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
    if sheet.find("non ?dominant", suggestion):
        is_dominant = False
    elif sheet.find(r"left (?:handed|hand dominant)", suggestion):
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
