"""Chronic kidney disease: its stage, and dialysis."""

import re

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.coding.conventions.forms import forms_of, places, qualifiers, settle
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.nearby import said_nearby
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

KIDNEY_DISEASE = CodeSet("N18")
_COMBINED = CodeSet("E08.22 E09.22 E10.22 E11.22 E13.22 I12 I13")
_OWN = CodeSet("N18 E08-E13 I10-I13")
_NAME = r"chronic (?:kidney|renal) (?:disease|insufficiency|failure|impairment)|ckd\w*"
_END_STAGE = r"end stage (?:renal|kidney) (?:disease|failure)|eskd"
_STAGES = {
    r"5|v|five": "N18.5",
    r"4|iv|four": "N18.4",
    r"(?:3|iii) ?b": "N18.32",
    r"(?:3|iii) ?a": "N18.31",
    r"3|iii|three": "N18.30",
    r"2|ii|two": "N18.2",
    r"1|i|one": "N18.1",
}
_NUMBER = "|".join(_STAGES)
# A bare number may count years, or start "2/2".
_STAGE = (
    rf"(?:stage |(?<=kidney disease )|ckd)g?(?P<stage>{_NUMBER})"
    r"(?! (?:2|years?|months?|weeks?|days?|think|will|have|am)\b)"
)
_CALLED_STAGE = f"(?=stage ){_STAGE}"  # On another line, a bare number is the list's.
_DIALYSIS = r"(?:hemo)?dialysis"
_ON_DIALYSIS = (
    rf"(?<!not )(?<!yet )(?<!was )(?:on|maintenance|chronic) (?:\w+ )?{_DIALYSIS}"
    rf"|{_DIALYSIS} dependent"
)
_ANSWERED_NO = rf"{_DIALYSIS} (?:dependent |status )?(?:no|none|n|not yet|declined)(?! \w)"


@rule(Step.SHARPEN)
def stage_of_kidney_disease(sheet: Worksheet) -> None:
    """A combination code that names the disease calls for its stage too."""
    forms = forms_of(sheet, KIDNEY_DISEASE)
    combined = sheet.accepted(_COMBINED)
    if forms:
        named = [s for s in sheet.named(KIDNEY_DISEASE) if s.current]
        if code := _stage(sheet, places(forms + named + combined), forms[0].code):
            settle(sheet, forms, [code], "Chronic kidney disease takes its highest stated stage.")
    elif combined:
        about = combined + sheet.named(KIDNEY_DISEASE)
        if said := [m for _, m in sheet.search(f"{_NAME}|{_END_STAGE}", *about)]:
            why = f"{combined[0].code} takes a second code for the stage."
            sheet.derive(_stage(sheet, said, "N18.9") or "N18.9", combined[:1], said, why)


def _stage(sheet: Worksheet, mentions: list[Mention], ranked: str) -> str | None:
    said = [found["stage"] for found, _ in qualifiers(sheet, _STAGE, mentions, _OWN)]
    said = said or [
        found["stage"] for found, _ in said_nearby(sheet, _CALLED_STAGE, mentions, _OWN)
    ]
    # The "No" of the next line can make the reader deny a word of this one.
    said = said or [
        f["stage"] for f, _ in sheet.search(_STAGE, *mentions, reach=2, any_status=True)
    ]
    stated = [c for words, c in _STAGES.items() if any(re.fullmatch(words, s) for s in said)]
    if sheet.find(_END_STAGE, *mentions, reach=3):
        return "N18.6"
    if stated[:1] in ([], ["N18.5"]) and _on_dialysis(sheet, *mentions, reach=8):
        is_acute = not stated and sheet.find("acute", *mentions, reach=8)
        return None if is_acute else "N18.6"
    if stated:
        return stated[0]
    is_staged = ranked == "N18.6" or sheet.find("stage|mild|moderate|severe", *mentions, reach=8)
    return None if is_staged else "N18.9"


def _on_dialysis(sheet: Worksheet, *about: Suggestion | Mention, reach: int = 40) -> Mention | None:
    said = sheet.find(_ON_DIALYSIS, *about, reach=reach)
    return None if said and sheet.find(_ANSWERED_NO, said, reach=3, any_status=True) else said


@rule(Step.ACCOMPANY)
def dialysis_status(sheet: Worksheet) -> None:
    for disease in sheet.accepted({"N18.6"}):
        said = _on_dialysis(sheet, disease, *sheet.matched({"Z99.2"}))
        if said and not said.is_past:
            why = "End stage renal disease on dialysis takes the status code too."
            sheet.derive("Z99.2", [disease], [said], why)


@rule(Step.PRUNE)
def dialysis_for_a_spell(sheet: Worksheet) -> None:
    for status in sheet.accepted({"Z99.2"}):
        if all(sheet.find(_ANSWERED_NO, m, any_status=True) for m in status.mentions):
            sheet.overrule(status, "The note answers that there is no dialysis.")
    if sheet.accepted(code_set("N17")) and not sheet.accepted({"N18.6"}):
        for status in sheet.accepted({"Z99.2"}):
            if not sheet.find(f"{_DIALYSIS} dependent|outpatient|chronic {_DIALYSIS}", status):
                sheet.overrule(status, "Dialysis for an acute injury is not dependence on it.")
