"""The type of atrial fibrillation."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import first_called, forms_of, places, settle
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_FIBRILLATION = CodeSet("I48.0-I48.2 I48.91")
# "Chronic" only says that it is one of the lasting types.
_TYPES = {
    r"permanent(?! pacemaker)": "I48.21",
    r"long ?standing persistent": "I48.11",
    r"persistent": "I48.19",
    r"paroxysmal": "I48.0",
    r"chronic(?! (?:anticoagul\w+|warfarin|coumadin))": "I48.20",
}


@rule(Step.SHARPEN)
def type_of_fibrillation(sheet: Worksheet) -> None:
    if forms := forms_of(sheet, _FIBRILLATION):
        mentions = places(forms + sheet.named(_FIBRILLATION))
        if code := first_called(sheet, _TYPES, mentions, _FIBRILLATION, 1):
            settle(sheet, forms, [code], "Atrial fibrillation takes one code, for its stated type.")
