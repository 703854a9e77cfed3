"""Depression: whether it has recurred, and how severe it is."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import first_called, forms_of, is_called, places, settle
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_DEPRESSION = CodeSet("F32.0-F32.5 F32.9 F32.A F33.0-F33.4 F33.9")
_OWN = CodeSet("F32 F33 F29")
# The endings for a single episode, and for recurrent ones.
_STATES = {
    r"partial remission": ("4", "41"),
    r"(?:full|complete) remission": ("5", "42"),
    r"remission": ("5", "40"),
    r"(?<!without )psycho(?:tic|sis)": ("3", "3"),
    r"(?<!moderately )severe": ("2", "2"),
    r"moderate(?:ly)?": ("1", "1"),
    r"mild": ("0", "0"),
}


@rule(Step.SHARPEN)
def course_of_depression(sheet: Worksheet) -> None:
    if not (forms := forms_of(sheet, _DEPRESSION)):
        return
    mentions = places(forms + sheet.named(_DEPRESSION))
    recurs = is_called(sheet, "recurrent|seasonal", mentions, _OWN)
    if recurs or is_called(sheet, "major|episode", mentions, _OWN):
        single, recurrent = first_called(sheet, _STATES, mentions, _OWN) or ("9", "9")
        code = f"F33.{recurrent}" if recurs else f"F32.{single}"
        settle(sheet, forms, [code], "Major depression takes one code for its course and severity.")
    elif not first_called(sheet, _STATES, mentions, _OWN):
        settle(sheet, forms, ["F32.A"], "Depression is not major unless the note calls it so.")


@rule(Step.ADMIT)
def anxiety_beside_depression(sheet: Worksheet) -> None:
    """They are one disorder only if the note joins them by more than "and"."""
    for mixed in sheet.accepted({"F41.8"}):
        is_joined = sheet.find(r"mixed|with|anxious depression", mixed, reach=1)
        if not is_joined and (said := sheet.find("depression", mixed, reach=0)):
            why = "Anxiety and depression that are only listed together are coded apart."
            sheet.derive("F32.A", [], [said], why)
            sheet.replace([mixed], "F41.9", why)
