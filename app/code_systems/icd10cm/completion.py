"""From a code to the twin that has a given detail."""

from collections.abc import Sequence

from notecoder.code_systems.icd10cm.twins import Details, details_of
from notecoder.coding.conventions.worksheet import Worksheet


def details(sheet: Worksheet, code: str) -> Details:
    return details_of(code, sheet.labels.title(code))


def choices(sheet: Worksheet, code: str, detail: str) -> set[str]:
    """The values that one of `Details` takes among the code's twins."""
    return {getattr(details(sheet, twin), detail) for twin in _twins(sheet, code)}


def twin_with(sheet: Worksheet, code: str, detail: str, preferred: Sequence[str]) -> str | None:
    """With the first of the `preferred` values that a twin has, and otherwise most like `code`."""
    own, twins = details(sheet, code), {t: details(sheet, t) for t in _twins(sheet, code)}
    for value in preferred:
        if fitting := [twin for twin, its in twins.items() if getattr(its, detail) == value]:
            return max(
                fitting,
                key=lambda twin: (sum(map(str.__eq__, own, twins[twin])), twin == code),
            )
    return None


def _twins(sheet: Worksheet, code: str) -> list[str]:
    labels = sheet.labels
    if len(twins := labels.twins(code)) == 1:
        return twins
    return [twin for twin in twins if labels.is_valid(twin, sheet.encounter.date)] or twins
