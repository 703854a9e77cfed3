"""Codes that can't both be true of one patient."""

import re
from collections import defaultdict

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

# A claim holds at most one of each.
_EXCLUSIVE = [
    CodeSet(codes)
    for codes in """042 V08, 070.2 070.3, 070.4 070.5 070.7, 260-263, 278.00-278.02, 294.1 294.2,
    295, 296.0-296.7, 303, 305.1 V15.82, 314.0, 317-319, 342, 362.02 362.04-362.06, 401-404,
    428.2-428.4, 438.2, 456.0-456.2, 491.2, 493, 518.81 518.83 518.84, 540 541, 574, 585, 600,
    642.4-642.7, 765.0 765.1, 765.2, 787.01-787.03, 850, 995.90-995.94, V22.0 V22.1, V27, V30-V39,
    V85, 96.7, 37.21-37.23, 00.40-00.43, 00.45-00.48, 36.10-36.14, 81.62-81.64""".split(",")
]
# Of these, each subcategory's fifth digits are states of one illness, and not its sites.
_ONE_FIFTH_DIGIT = CodeSet("203-208 242 249 250 304 305.0 305.2-305.9 345 346 410 433 434 531-535")
_WITH_OR_WITHOUT = re.compile(r"\b(with|without)(?: mention of)? (\w+)")


@rule(Step.CHECK)
def contradictory_siblings(sheet: Worksheet) -> None:
    """The likelier stays, but "without mention of" yields to the code that does mention it."""
    kept: defaultdict[object, list[Suggestion]] = defaultdict(list)
    for suggestion in sheet.accepted():
        code = suggestion.code
        family = next((codes for codes in _EXCLUSIVE if code in codes), None)
        siblings = kept[family or code[:-1]]
        for other in list(siblings):
            if _mentions_more(sheet, code, other.code):
                sheet.overrule(other, f"It contradicts {code}.")
                siblings.remove(other)
            elif family or code in _ONE_FIFTH_DIGIT or _mentions_more(sheet, other.code, code):
                sheet.overrule(suggestion, f"It contradicts {other.code}.")
                break
        else:
            siblings.append(suggestion)


def _mentions_more(sheet: Worksheet, code: str, other: str) -> bool:
    """Its title says "with" where the other's, after the same start, says "without"."""
    one, two = (sheet.labels.titles[sheet.labels.index[c]].replace(",", "") for c in (code, other))
    return any(
        (has[1], lacks[1], has[2]) == ("with", "without", lacks[2])
        and one[: has.start()] == two[: lacks.start()]
        for has in _WITH_OR_WITHOUT.finditer(one)
        for lacks in _WITH_OR_WITHOUT.finditer(two)
    )
