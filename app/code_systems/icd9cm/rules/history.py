"""What is over: personal history, aftercare and late effects."""

from notecoder.code_systems.icd9cm.code_sets import EXTERNAL_CAUSES, INJURIES, CodeSet, code_set
from notecoder.code_systems.icd9cm.notation import category
from notecoder.code_systems.icd9cm.rules.tables import read_table, read_wordings
from notecoder.coding.conventions.worksheet import Suggestion, Worksheet
from notecoder.text.assertion import HISTORICAL

_TABLE = read_table("history")
_WORDS = read_wordings("history")
_PERSONAL = [(CodeSet(disease), code) for disease, code in _TABLE["personal"].items()]
_STROKES, _STROKE_EFFECTS = CodeSet("430-434 436 V12.54"), CodeSet("438")
_LEAVE_LATE_EFFECTS = CodeSet("045 138 800-959")
_LIFELONG = frozenset(_TABLE["lifelong"].split())
_LEAST_TO_RAISE = 0.1
_AFTERCARE = CodeSet("V54.1 V54.2 V58.43")
_LONG_AGO = rf"(?<!year )(?<!month )(?:{_WORDS['long_ago']})"


def _is_past(suggestion: Suggestion) -> bool:
    return all(mention.flags & HISTORICAL for mention in suggestion.mentions)


def personal_history(sheet: Worksheet) -> None:
    """A disease is either current or history. Cancer still under treatment is current."""
    for disease in sheet.accepted():
        history = next((code for diseases, code in _PERSONAL if disease.code in diseases), None)
        if history is None:
            continue
        past, is_cancer = sheet.accepted({history}), history.startswith("V10")
        cured = is_cancer and len(disease.mentions) == 1 and sheet.find(_WORDS["cured"], disease)
        if (cured or (past and _is_past(disease))) and not sheet.find(
            _WORDS["under_treatment"], disease
        ):
            rule = "A disease that is over takes a history code."
            sheet.add(history, disease.score, disease.mentions, rule)
            sheet.put_aside(disease, "historical")
        elif past and is_cancer:
            sheet.overrule(
                past[0], "A cancer that is present or being treated is coded as current."
            )


def chronic_disease_is_current(sheet: Worksheet) -> None:
    """ "History of" does not end these, and a hospital stay has to manage them."""
    if sheet.encounter.setting == "outpatient":
        return
    for disease in sheet.named(_LIFELONG):
        others = sheet.accepted(code_set(category(disease.code)))
        if _is_past(disease) and not others and disease.score > _LEAST_TO_RAISE:
            rule = '"History of" before a chronic disease means the current disease.'
            sheet.add(disease.code, 0.5, disease.mentions, rule)


def aftercare(sheet: Worksheet) -> None:
    if care := sheet.accepted(_AFTERCARE):
        for injury in sheet.accepted(INJURIES) + sheet.accepted(EXTERNAL_CAUSES):
            sheet.overrule(injury, f"Care during healing takes {care[0].code}, without the injury.")


def late_effects_of_stroke(sheet: Worksheet) -> None:
    for stroke in sheet.accepted(_STROKES) + sheet.accepted(_STROKE_EFFECTS):
        is_over = stroke.code == "V12.54" or stroke.code in _STROKE_EFFECTS
        if not is_over and not (_is_past(stroke) and sheet.find(_LONG_AGO, stroke)):
            continue
        for words, (code, acute) in _TABLE["after_stroke"].items():
            if mention := sheet.find(words, stroke):
                if not sheet.accepted(code_set("438.2" if code == "438.20" else code)):
                    rule = "What an old stroke has left takes one code for both."
                    sheet.add(code, stroke.score, [mention, stroke.mentions[0]], rule)
                for part in sheet.accepted(code_set(acute)):
                    sheet.put_aside(part, "combined")
        if stroke.code in _STROKES and sheet.accepted(_STROKE_EFFECTS):
            sheet.put_aside(stroke, "combined")


def late_effects_of_injury(sheet: Worksheet) -> None:
    if not sheet.named(_LEAVE_LATE_EFFECTS):
        return
    rule = "A lasting condition takes a late-effect code, never the original one."
    for words, (acute, code) in _TABLE["late_effects"].items():
        for injury in sheet.named(code_set(f"{acute} {code}"))[:1]:
            cause = sheet.find(rf"(?:{_WORDS['results_from']}) (?:\w+ ){{0,5}}(?:{words})", injury)
            if cause and sheet.find(_LONG_AGO, injury):
                sheet.add(code, max(injury.score * 0.8, 0.45), [cause], rule)
                for original in sheet.accepted(code_set(acute)):
                    sheet.put_aside(original, "historical")
