"""Codes that a number in the note selects."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.coding.conventions.body_mass import code_stated_index
from notecoder.coding.conventions.durations import DURATION, hours_in
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_WEIGHT_DIAGNOSES, _BODY_MASS = CodeSet("260-263 278.0 783.22"), CodeSet("V85.0-V85.4")
_BMI_FROM = {
    0: "V85.0",
    19: "V85.1",
    **{value: f"V85.{value - 4}" for value in range(25, 30)},
    **{value: f"V85.{value}" for value in range(30, 40)},
    **{40: "V85.41", 45: "V85.42", 50: "V85.43", 60: "V85.44", 70: "V85.45"},
}
_ADULT_FROM = 21
_VENTILATION, _ANY_VENTILATION = CodeSet("96.7"), CodeSet("96.7 93.90")
_LONG_VENTILATION_HOURS = 96


@rule(Step.LINK)
def body_mass_index(sheet: Worksheet) -> None:
    """Children's codes go by percentile."""
    if sheet.encounter.age is None or sheet.encounter.age >= _ADULT_FROM:
        code_stated_index(sheet, _WEIGHT_DIAGNOSES, sheet.matched(_BODY_MASS), _BMI_FROM)


@rule(Step.SHARPEN)
def hours_of_ventilation(sheet: Worksheet) -> None:
    forms = sheet.matched(_ANY_VENTILATION)
    forms = [s for s in forms if s.code in _VENTILATION or _is_invasive(sheet, s)]
    if sum(form.score for form in forms) < sheet.threshold:
        return
    spells = sheet.search(
        rf"(?:for (?:\w+ ){{0,3}}?|ventilat\w+ ){DURATION}|{DURATION} (?:of|on)",
        *forms[:1],
        reach=8,
    )
    if hours := [hours_in(found[0]) or 0 for found, _ in spells]:
        code = "96.72" if max(hours) >= _LONG_VENTILATION_HOURS else "96.71"
        sheet.replace(forms, code, "Ventilation takes one code, by whether it reached 96 hours.")


def _is_invasive(sheet: Worksheet, form: Suggestion) -> bool:
    return bool(sheet.find(r"mechanical\w*", form, reach=0)) and not sheet.find(
        r"noninvasive|[bc]i?pap|positive (?:airway )?pressure", form
    )
