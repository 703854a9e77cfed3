"""Codes that can't both be on one claim."""

from collections import defaultdict

from notecoder.code_systems.icd10cm.code_sets import DIABETES, OBSTETRIC, SYMPTOMS, CodeSet
from notecoder.code_systems.icd10cm.completion import details
from notecoder.code_systems.icd10cm.notation import category
from notecoder.code_systems.icd10cm.qualifiers import SCALE_OF, variant
from notecoder.code_systems.icd10cm.rules.tables import tabular_note
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

# The notes of injuries and their causes are about one wound or event, and a patient may have two.
_EXCLUDING = CodeSet("A00-R99 U00-U85 Z00-Z99")
_DIAGNOSES = CodeSet("A00-U85 Z00-Z99")
# A claim holds at most one of each.
_EXCLUSIVE = [
    CodeSet(codes)
    for codes in """B20 Z21, B16 B18.0 B18.1 B19.1, B17.1 B18.2 B19.2, E40-E46, F20, F31, F32 F33,
    F70-F79, F90, G20, G30, I85, J45.2-J45.5, K21, K35-K37, K58, K85, N18, N40, R11.0 R11.2,
    Z00.0, Z00.12, Z37, Z3A, Z68""".split(",")
]
_ONE_STATE = CodeSet("D50-D89 F20-G99 J00-K95 N00-N99")


@rule(Step.CHECK)
def excludes_notes(sheet: Worksheet) -> None:
    """Of two codes that an Excludes1 note parts, one goes, unless they are unrelated (I.A.12.a)."""
    accepted = sheet.accepted(_DIAGNOSES)
    for noted in sheet.accepted(_EXCLUDING):
        excluded = tabular_note(sheet.labels, sheet.tables.excludes, noted.code)
        for cited in (s for s in accepted if s.code in excluded and s is not noted):
            both_stand = sheet.recommends(noted) and sheet.recommends(cited)
            if both_stand and (loser := _loser(sheet, noted, cited)):
                winner = cited if loser is noted else noted
                sheet.overrule(loser, f"An Excludes1 note bars it beside {winner.code}.")


def _loser(sheet: Worksheet, noted: Suggestion, cited: Suggestion) -> Suggestion | None:
    pair = noted, cited
    sides = {details(sheet, s.code).side for s in pair}
    if noted.code in tabular_note(sheet.labels, sheet.tables.excludes, noted.code):
        return None  # A heading's note that spans its own codes is about something else.
    if sides == {"left", "right"}:
        return None
    if cited.code in DIABETES:
        return None  # A note that means one complication of diabetes cites all its codes.
    if (noted.code in SYMPTOMS) != (cited.code in SYMPTOMS):
        return noted if noted.code in SYMPTOMS else cited
    shares_words = noted.mentions[0].overlaps(cited.mentions[0])
    if cited.code in OBSTETRIC and noted.code not in OBSTETRIC:
        return noted if shares_words else None
    names = [variant(sheet.labels, s.code).name for s in pair]
    if names[0] < names[1] or names[1] < names[0]:
        return noted if names[0] < names[1] else cited
    if shares_words or (category(noted.code) == category(cited.code) and noted.code[0] != "Z"):
        return min(pair, key=lambda s: (bool(s.rule), s.score))
    return None


@rule(Step.CHECK)
def contradictory_siblings(sheet: Worksheet) -> None:
    """The likelier stays."""
    kept: defaultdict[object, list[Suggestion]] = defaultdict(list)
    for suggestion in sheet.accepted(_DIAGNOSES):
        code = suggestion.code
        family = next((codes for codes in _EXCLUSIVE if code in codes), None)
        siblings = kept[family or category(code)]
        rival = next((s for s in siblings if family or _differ(sheet, code, s.code)), None)
        if rival:
            sheet.overrule(suggestion, f"It contradicts {rival.code}.")
        else:
            siblings.append(suggestion)


def _differ(sheet: Worksheet, code: str, other: str) -> bool:
    """They are one condition in two degrees."""
    one, two = variant(sheet.labels, code), variant(sheet.labels, other)
    scales = [SCALE_OF.get(qualifier) for qualifier in one.qualifiers ^ two.qualifiers]
    is_graded_twice = scales.count("severity") > 1 or scales.count("stage") > 1
    return code in _ONE_STATE and one.name == two.name and is_graded_twice
