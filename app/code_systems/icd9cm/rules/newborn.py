"""The newborn's record, which shares no code with the mother's."""

from notecoder.code_systems.icd9cm.code_sets import BIRTHS, MOTHERS, CodeSet
from notecoder.code_systems.icd9cm.rules.tables import by_codes
from notecoder.coding.conventions.bands import code_for
from notecoder.coding.conventions.births import (
    AFTER_BIRTH_STAY,
    BIRTH_STAY_YEARS,
    BORN,
    BORN_OUTSIDE,
    CESAREAN,
    TERM_WEEKS,
    grams_at_birth,
    is_babys_record,
    of_this_birth,
    take_perinatal_codes,
    weeks_at_birth,
)
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

# An adult's code, and the newborn's code that replaces it.
_IN_NEWBORN = by_codes(
    {
        "782.4 277.4": "774.6", "038 995.91": "771.81", "251.2": "775.6", "275.41": "775.4",
        "276.51": "775.5", "285.9": "776.5", "287.5": "776.1", "427.89": "779.81",
        "785.0": "779.82", "486": "770.0", "512.8": "770.2", "518.81": "770.84",
        "786.03": "770.81", "786.06": "770.6", "786.09 518.82": "770.89", "799.02": "770.88",
        "780.39": "779.0", "783.3": "779.31", "599.0": "771.82", "112.0": "771.7",
        "372.0 372.30": "771.6", "292.0": "779.5",
    }
)  # fmt: skip
# Codes that say the same more exactly.
_COVERED_BY = {"774.6": "773 774", "775.6": "775.0 775.6", "770.89": "769 770"}
_ABOUT_BIRTH = CodeSet("V27 V30-V39 650 669.7 74 760-779")
_BABYS, _ONLY_MOTHERS = CodeSet("760-779 V30-V39"), CodeSet("630-649 651-679 V27")
_PRETERM, _BY_WEIGHT, _BY_WEEKS = CodeSet("765"), CodeSet("765.0 765.1"), CodeSet("765.2")
_ABOUT_SIZE = CodeSet("764-766 V21.3")
_WEEKS_FROM = {0: "765.21", 24: "765.22"} | {25 + 2 * n: f"765.2{n + 3}" for n in range(6)}
_GRAMS_FROM = {0: "765.01", 500: "765.02", 750: "765.03", 1000: "765.14", 1250: "765.15"}
_GRAMS_FROM |= {1500: "765.16", 1750: "765.17", 2000: "765.18", 2500: "765.19"}
_PERINATAL = [(adults, c, CodeSet(_COVERED_BY.get(c, c))) for adults, c in _IN_NEWBORN]


def is_newborn(sheet: Worksheet) -> bool:
    return is_babys_record(sheet, _BABYS, _ONLY_MOTHERS)


@rule(Step.LINK)
def type_of_birth(sheet: Worksheet) -> None:
    if not is_newborn(sheet):
        return
    # The first sentences say how the baby came, whatever they name.
    about: list[Mention | Suggestion] = [*sheet.mentions_of(_ABOUT_BIRTH), *sheet.accepted()]
    later = sheet.is_outpatient or sheet.find(AFTER_BIRTH_STAY, *about)
    code = None
    is_birth_stay = (sheet.encounter.age or 0) < BIRTH_STAY_YEARS or sheet.accepted(BIRTHS)
    if is_birth_stay and not later and (born := of_this_birth(sheet, BORN, about)):
        place = "01" if of_this_birth(sheet, CESAREAN, about) else "00"
        place = "1" if sheet.find(BORN_OUTSIDE, *about) else place
        code = f"{'V31' if of_this_birth(sheet, 'twins?', about) else 'V30'}.{place}"
        sheet.derive(code, [], [born], "The birth stay leads with the type of birth.")
    for birth in sheet.accepted(BIRTHS):
        if birth.code != code and (code or later):
            sheet.overrule(birth, "One birth code is given, and only in the birth stay.")


@rule(Step.LINK)
def perinatal_codes(sheet: Worksheet) -> None:
    if is_newborn(sheet):
        take_perinatal_codes(sheet, MOTHERS, _BABYS, _PERINATAL)


@rule(Step.LINK)
def prematurity(sheet: Worksheet) -> None:
    """One code for the weeks of gestation, and one for the weight at birth."""
    if not is_newborn(sheet):
        return
    about = sheet.listed(_ABOUT_SIZE) + sheet.accepted(BIRTHS)
    weeks = weeks_at_birth(sheet, about)
    if weeks and weeks[0] < TERM_WEEKS:
        _choose(sheet, _BY_WEEKS, code_for(weeks[0], _WEEKS_FROM), weeks[1])
    elif weeks or not sheet.accepted(_PRETERM):
        return
    if weight := grams_at_birth(sheet, about):
        _choose(sheet, _BY_WEIGHT, code_for(weight[0], _GRAMS_FROM), weight[1])


def _choose(sheet: Worksheet, family: CodeSet, code: str, said: Mention) -> None:
    why = "A preterm baby takes codes for the stated weeks and weight."
    sheet.derive(code, [], [said], why)
    for other in sheet.accepted(family):
        if other.code != code:
            sheet.overrule(other, why)
