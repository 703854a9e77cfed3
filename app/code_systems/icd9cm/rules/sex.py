"""Conditions with one code for women and another for men."""

from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_IN_MEN = {"625.6": "788.32", "174.9": "175.9", "628.9": "606.9"}


@rule(Step.ADMIT)
def sex_specific_codes(sheet: Worksheet) -> None:
    if sheet.encounter.sex != "male":
        return
    why = "The patient is male, and this condition has its own code in men."
    for female, male in _IN_MEN.items():
        if female in sheet.set_aside and sheet.set_aside[female].reason == "sex":
            sheet.derive(male, [], sheet.set_aside[female].mentions, why)
        for found in sheet.named({female}):
            sheet.derive(male, [], found.mentions, why)
            sheet.put_aside(found, "sex")
