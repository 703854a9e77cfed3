"""Which side of the body a code is for."""

import re
from collections import Counter

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.completion import choices, details, twin_with
from notecoder.code_systems.icd10cm.notation import category
from notecoder.code_systems.icd10cm.twins import is_one_character_off, without_details
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_DIAGNOSES = CodeSet("A00-Z99")
_SIDE = (
    r"(?P<both>bilateral(?:ly)?|both|b l|(?:left|right) (?:and|(?:\w+ )?than) (?:the )?(?:left|right))"
    r"|(?P<left>left|lt|l(?! \d))(?! (?:ventric\w+|atri\w+|heart|handed|shift|untreated|against))"
    r"|(?P<right>right|rt|r(?! o\b))(?! (?:ventric\w+|atri\w+|heart|handed|hand dominant|now|away))"
)
# In words, from the mention: a side stands closer before a name than after it.
_BEFORE, _AFTER = 5, 7
_SURE = 0.75  # The share of a condition's mentions that must agree on its side.
# The parts that a note examines on one side, and then names without it.
_REGIONS = [
    CodeSet("M00-M99 S40-S99 G56 G57 I82.4 I82.5 L03.0 L03.1 L97 R22.3 R22.4 T84"),
    CodeSet("H00-H59 S05"),
    CodeSet("H60-H95"),
    CodeSet("C50 D05 D24 N60-N64"),
]
_PART = re.compile(
    r"\b(?:shoulder|elbow|wrist|hand|finger|thumb|hip|knee|ankle|foot|toe|eye|ear|breast)\b"
)
_WHY = "The note gives the side."


@rule(Step.COMPLETE)
def side(sheet: Worksheet) -> None:
    sided = [s for s in sheet.listed(_DIAGNOSES) if choices(sheet, s.code, "side") - {""}]
    stated = {s: sides_stated(sheet, s.current or s.mentions) for s in sided}
    for suggestion in sided:
        sides = stated[suggestion] or _sides_of_its_region(sheet, suggestion, stated)
        sheet.complete(suggestion, _codes_for(sheet, suggestion.code, sides))


def sides_stated(sheet: Worksheet, mentions: list[Mention]) -> set[str]:
    """Left, right, both or neither."""
    votes = Counter(side for mention in mentions if (side := _side_of(sheet, mention)))
    if not votes:
        return set()
    (leader, count), *_ = votes.most_common()
    if leader == "both" or (votes["both"] and mentions and _side_of(sheet, mentions[0]) == "both"):
        return {"left", "right"}
    is_split = min(votes["left"], votes["right"]) > (1 - _SURE) * votes.total()
    return {"left", "right"} if is_split else {leader}


def _side_of(sheet: Worksheet, mention: Mention) -> str | None:
    first, last = mention.words[0], mention.words[-1]
    near = []
    for match, said in sheet.search(_SIDE, mention, reach=_AFTER, any_status=True):
        before, after = first - said.words[-1], said.words[0] - last
        between = range(said.words[-1], first + 1) if before > 0 else range(last, said.words[0] + 1)
        is_own_clause = not between or sheet.sentences.is_whole(between)
        words = sheet.sentences.text(between).split()[1:-1]
        if max(before, after) <= 0 or (before <= _BEFORE and is_own_clause and before > 0):
            near.append((max(before, 0) + 3 * ("and" in words or "with" in words), match.lastgroup))
        elif after > 0 and not {"and", "but"}.intersection(words) and (is_own_clause or after < 3):
            near.append((after + 1 + 2 * (not is_own_clause), match.lastgroup))
    if near:
        return min(near)[1]
    return "both" if mention.attributes.side == "bilateral" and mention.quality > 1 else None


def _sides_of_its_region(
    sheet: Worksheet, suggestion: Suggestion, stated: dict[Suggestion, set[str]]
) -> set[str]:
    """As in "Right knee pain ... Impression: meniscal tear", where the note has only one side."""
    region = next((codes for codes in _REGIONS if suggestion.code in codes), ())
    others = [s for s, sides in stated.items() if sides and s.code in region and s.is_named]
    part = set(_PART.findall(sheet.labels.title(suggestion.code)))
    parts = {s: set(_PART.findall(sheet.labels.title(s.code))) for s in others}
    others = [s for s in others if part & parts[s]] or [
        s for s in others if not part & {*parts[s]} and not (part and parts[s])
    ]
    found = {frozenset(stated[s]) for s in others if not s.is_past}
    return set(*found) if len(found) == 1 else set()


def _codes_for(sheet: Worksheet, code: str, sides: set[str]) -> list[str]:
    if not sides:
        if details(sheet, code).side == "bilateral" and len(sheet.labels.twins(code)) == 1:
            return [code]
        return [twin_with(sheet, code, "side", ["", "unilateral"]) or _sideless(sheet, code)]
    if len(sides) > 1 and (both := twin_with(sheet, code, "side", ["bilateral"])):
        return [both]
    found = (twin_with(sheet, code, "side", [side, "unilateral", ""]) for side in sorted(sides))
    return list(dict.fromkeys(_by_dominance(sheet, twin or code) for twin in found))


def _by_dominance(sheet: Worksheet, code: str) -> str:
    """The guidelines' default: the right side is dominant, and the left is not."""
    side, dominance, *_ = details(sheet, code)
    if not dominance:
        return code
    usual = "dominant" if side == "right" else "nondominant"
    return twin_with(sheet, code, "dominance", [usual]) or code


def _sideless(sheet: Worksheet, code: str) -> str:
    """For "right index finger" with no side given, it is "unspecified finger"."""
    labels = sheet.labels
    if not {"left", "right"} <= choices(sheet, code, "side"):
        return code
    words = set(without_details(code, labels.title(code)).split())
    heading = code[:5] if code[:5] in labels.index else category(code)
    leaves = (labels.codes[leaf] for leaf in labels.billable_under(labels.index[heading]))
    plain = [
        other
        for other in leaves
        if is_one_character_off(code, other) and other[7:] == code[7:]
        if "unspecified" in labels.title(other).lower() and not details(sheet, other).side
    ]
    return max(plain, key=lambda c: len(words & set(labels.title(c).lower().split())), default=code)
