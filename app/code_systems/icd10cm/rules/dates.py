"""Only codes of the encounter's own code set are suggested."""

from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet


@rule(Step.DATE)
def valid_on_the_date(sheet: Worksheet) -> None:
    date = sheet.encounter.date
    for suggestion in sheet.listed():
        if not sheet.labels.is_valid(suggestion.code, date):
            why = f"This is its form in the code set of {date}."
            sheet.complete(suggestion, _forms(sheet, suggestion.code)[:1], why)
            sheet.withdraw(suggestion)
    for code in [code for code in sheet.set_aside if not sheet.labels.is_valid(code, date)]:
        entry = sheet.set_aside.pop(code)
        for form in _forms(sheet, code)[:1]:
            if form not in sheet.suggestions:
                sheet.set_aside.setdefault(form, entry)


def _forms(sheet: Worksheet, code: str) -> list[str]:
    labels, date = sheet.labels, sheet.encounter.date
    if kind_of(code) == "diagnosis":
        return labels.valid_forms(code, date)
    # A procedure's new device or qualifier was once the plain one, "Z".
    twins = [twin for twin in labels.twins(code) if labels.is_valid(twin, date)]
    return sorted(twins, key=lambda twin: (-sum(map(str.__eq__, code, twin)), -twin.count("Z")))
