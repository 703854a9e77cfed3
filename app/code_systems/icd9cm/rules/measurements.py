"""Codes that a number in the note selects."""

from bisect import bisect_right

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.coding.conventions.worksheet import Worksheet

_WEIGHT_DIAGNOSES, _BODY_MASS = CodeSet("260-263 278.0 783.22"), CodeSet("V85.0-V85.4")
_BMI = r"(?:bmi|body mass index)(?: of| is| was)? (?P<value>\d\d)(?:\.\d+)?"
_BMI_FROM = {
    0: "V85.0",
    19: "V85.1",
    **{value: f"V85.{value - 4}" for value in range(25, 30)},
    **{value: f"V85.{value}" for value in range(30, 40)},
    **{40: "V85.41", 45: "V85.42", 50: "V85.43", 60: "V85.44", 70: "V85.45"},
}
_ADULT_FROM = 21


def body_mass_index(sheet: Worksheet) -> None:
    """It is coded only beside a diagnosis about weight. Children's codes go by percentile."""
    diagnoses, age = sheet.accepted(_WEIGHT_DIAGNOSES), sheet.encounter.age
    if not diagnoses or (age is not None and age < _ADULT_FROM):
        return
    for found, mention in list(sheet.find_all(_BMI))[:1]:
        code = list(_BMI_FROM.values())[bisect_right(list(_BMI_FROM), int(found["value"])) - 1]
        rule = "A stated body mass index is coded beside the diagnosis that it supports."
        for other in sheet.accepted(_BODY_MASS):
            if other.code != code:
                sheet.overrule(other, rule)
        sheet.add(code, diagnoses[0].score * 0.85, [mention], rule)
