"""Dementia: its cause, its severity and its disturbances."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import first_called, forms_of, is_called, places, settle
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_DEMENTIA = CodeSet("F01-F03")
_CAUSES = CodeSet("G10 G20 G30 G31.0 G31.83")
# The index gives these a dementia code even where the note does not use the word.
_ALWAYS_DEMENTING = CodeSet("G30 G31.83")
_OWN = CodeSet("F01-F03 F22 F29 G10 G20 G30 G31 R44 R45.1 R45.6 Z91.83")
_UNGRADED = {"F01": "5", "F02": "8", "F03": "9"}
_SEVERITIES = {"severe|advanced|end stage": "C", "moderate": "B", "mild(?! cognitive)": "A"}
_DISTURBANCES = {
    r"agitat\w+|aggressi\w+|combative\w*": "11",
    r"behaviou?ral (?:disturbances?|symptoms|problems)|wandering|sundowning": "18",
    r"psycho(?:sis|tic)|hallucinations|delusions|paranoia": "2",
    r"mood disturbance|apathy": "3",
    r"with anxiety": "4",
}


@rule(Step.LINK)
def kind_of_dementia(sheet: Worksheet) -> None:
    forms, causes = forms_of(sheet, _DEMENTIA), sheet.accepted(_CAUSES)
    implying = sheet.accepted(_ALWAYS_DEMENTING)
    if not forms and not implying:
        return
    mentions = places(forms + implying)
    kinds = ["F01"] if is_called(sheet, "vascular|multi ?infarct", mentions, _OWN) else []
    if causes or (
        forms[0].code.startswith("F02") and sheet.find("due to|in|from", *forms, reach=2)
    ):
        kinds.append("F02")
    severity = first_called(sheet, _SEVERITIES, mentions, _OWN)
    endings = [e for words, e in _DISTURBANCES.items() if is_called(sheet, words, mentions, _OWN)]
    if "11" in endings and "18" in endings:
        endings.remove("18")
    codes = [
        f"{kind}.{severity or _UNGRADED[kind]}{ending}"
        for kind in kinds or ["F03"]
        for ending in endings or ["0"]
    ]
    why = "Dementia is coded by its cause, its severity and its disturbances."
    if forms:
        settle(sheet, forms, codes, why)
    else:
        for code in codes:
            sheet.derive(code, implying[:1], mentions, why)
