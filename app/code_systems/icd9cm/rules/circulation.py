"""Hypertension with heart or kidney disease, and the age of an infarction."""

import re

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.code_systems.icd9cm.completion import INFARCTIONS
from notecoder.coding.conventions.worksheet import Worksheet

_HYPERTENSION = CodeSet("401-404")
_HYPERTENSIVE_KIDNEY = CodeSet("403 404")
_KIDNEY_DISEASE, _END_STAGE = CodeSet("585"), {"585.5", "585.6"}
_HEART_FAILURE = CodeSet("428")
_BLAMES_HYPERTENSION = (
    r"hypertensive (?:\w+ ){0,3}(?:heart|cardio\w+|cardiac)"
    r"|(?:heart \w+|cardio\w+|hypertrophy) (?:\w+ ){0,2}(?:due to|secondary to|from|caused by)"
    r" (?:\w+ ){0,2}hypertension"
)
_UNRELATED = re.compile(r"(?:not (?:due|related|secondary)|unrelated) to (?:\w+ )?hypertension")


def hypertensive_disease(sheet: Worksheet) -> None:
    """The link to the kidney is assumed. The link to the heart must be written."""
    forms, kidney = sheet.accepted(_HYPERTENSION), sheet.accepted(_KIDNEY_DISEASE)
    if kidney and not forms and (forms := sheet.named(_HYPERTENSION)[:1]):
        sheet.add(forms[0].code, kidney[0].score * 0.9, forms[0].mentions, None)
    if not forms:
        return
    unrelated = _UNRELATED.search(" ".join(sheet.note.words))
    has_kidney = bool(kidney or sheet.accepted(_HYPERTENSIVE_KIDNEY)) and not unrelated
    has_heart = sheet.find(_BLAMES_HYPERTENSION) is not None
    failing, end_stage = bool(sheet.accepted(_HEART_FAILURE)), bool(sheet.accepted(_END_STAGE))
    kind = next((form.code[4] for form in forms if form.code[4] in "01"), "9")
    if has_heart and has_kidney:
        code = f"404.{kind}{failing + 2 * end_stage}"
        rule = "Hypertensive heart disease with chronic kidney disease takes one code."
    elif has_kidney:
        code = f"403.{kind}{end_stage:d}"
        rule = "Hypertension with chronic kidney disease is assumed to be its cause."
    elif has_heart:
        code, rule = f"402.{kind}{failing:d}", "The note blames the heart disease on hypertension."
    else:
        code, rule = f"401.{kind}", None
    mentions = [part.mentions[0] for part in [forms[0], *kidney[:1]]]
    sheet.add(code, forms[0].score, mentions, rule)
    for form in forms:
        if form.code != code and rule:
            sheet.put_aside(form, "combined")
        elif form.code != code:
            sheet.overrule(form, "The note does not tie this disease to the hypertension.")
    if has_kidney and not kidney:
        sheet.add("585.9", forms[0].score, mentions, f"{code} takes a second code for the stage.")


def infarction_age(sheet: Worksheet) -> None:
    """410 lasts eight weeks. Its fifth digit is 1 for the first episode of care, then 2."""
    for infarction in sheet.accepted(INFARCTIONS):
        if sheet.find(
            r"years? ago|(?:[3-9]|1\d|three|four|five|six|several) months ago|healed", infarction
        ):
            if len(infarction.mentions) == 1:
                sheet.recode(infarction, "412", "An infarction more than eight weeks old is 412.")
        elif sheet.find(
            r"(?:[2-8]|two|three|four|five|six|seven) weeks (?:ago|earlier|after)", infarction
        ):
            rule = "Later care within eight weeks of an infarction takes fifth digit 2."
            sheet.recode(infarction, infarction.code[:-1] + "2", rule)
