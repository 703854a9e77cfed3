"""The body mass index that a note states."""

from collections.abc import Container

from notecoder.coding.conventions.bands import code_for
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_BMI = r"(?:bmi|body mass index)(?: of| is| was)? (?P<value>\d\d)(?:\.\d+)?"


def code_stated_index(
    sheet: Worksheet, weights: Container[str], indexes: list[Suggestion], codes_from: dict[int, str]
) -> None:
    """It is coded only beside a diagnosis about weight, which is one of `weights`."""
    diagnoses = sheet.accepted(weights)
    if not diagnoses:
        return
    for found, mention in sheet.search(_BMI, *diagnoses, *indexes):
        code = code_for(int(found["value"]), codes_from)
        why = "A stated body mass index is coded beside the diagnosis that it supports."
        for other in sheet.accepted(set(codes_from.values())):
            if other.code != code:
                sheet.overrule(other, why)
        sheet.derive(code, diagnoses[:1], [mention], why)
        return
