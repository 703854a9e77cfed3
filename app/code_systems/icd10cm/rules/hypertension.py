"""Hypertension is taken as the cause of heart and kidney disease, unless the note names another."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.coding.conventions.forms import forms_of, settle
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_HYPERTENSION, _CRISES = CodeSet("I10-I13"), CodeSet("I16 I1A.0")
_CODED_ELSEWHERE = CodeSet("I15 O10-O16 P29.2")
_KIDNEY, _END_STAGE = CodeSet("N18 N26.9"), CodeSet("N18.5 N18.6")
_HEART, _FAILURE = CodeSet("I50 I51.4-I51.7 I51.89 I51.9"), CodeSet("I50")
_ABSORBED = CodeSet("I51.5 I51.7")
_SAID = (
    r"(?<!pulmonary )(?<!portal )(?<!ocular )(?<!cranial )(?<!intracranial )(?<!venous )"
    r"(?<!pulmonary arterial )(?<!coat )hypertensi(?:on|ve)|high blood pressure"
)
_HYPERTENSIVE_HEART = r"hypertensive (?:\w+ ){0,2}?(?:heart|cardio\w+|cardiac)"
_ENLARGED = r"cardiomegaly|left ventricular hypertrophy"
_HYPERTENSIVE_KIDNEY = r"hypertensive (?:\w+ ){0,4}?(?:kidney|renal|nephro\w+)|nephrosclerosis"
_NOT_FROM_IT = (
    r"(?:not (?:\w+ )?(?:due|related|secondary|caused|attributed)|unrelated|rather than|not)"
    r" (?:(?:to|by|from|his|her|the) ){0,2}hypertensi(?:on|ve)"
)
# Diabetes is left out: coders keep the assumed link beside it.
_KIDNEY_CAUSES = r"polycystic|lupus|glomerul\w+|obstructi\w+|reflux|lithium|nephrectomy|iga|fsgs"
_HEART_CAUSES = (
    r"amyloid\w*|valv\w+|stenosis|regurgitation|rheumatic|chemotherapy|doxorubicin|alcohol\w*"
    r"|sarcoid\w*|myocarditis|peripartum|congenital"
)
_SECONDARY_TO = {
    r"renal artery|fibromuscular": ("I15.0", CodeSet("I70.1 I77.3")),
    r"\w*aldosteron\w+|conn|pheochromocytoma|cushing\w*|hyperthyroidism|acromegaly": (
        "I15.2",
        CodeSet("D35.0 E05 E22.0 E24 E26"),
    ),
    r"glomerulonephritis|polycystic kidney": ("I15.1", CodeSet("N00-N05 Q61")),
    r"sleep apnea|coarctation": ("I15.8", CodeSet("G47.3 Q25.1")),
}


@rule(Step.SHARPEN)
def secondary_hypertension(sheet: Worksheet) -> None:
    forms = forms_of(sheet, code_set("I10 I15"))
    for words, (code, causes) in _SECONDARY_TO.items() if forms else []:
        blamed = (
            rf"(?:{_SAID}) (?:is )?(?:secondary to|due to|from|caused by)"
            rf" (?:\w+ ){{0,3}}(?:{words})"
        )
        if said := sheet.find(blamed, *forms):
            why = "Secondary hypertension takes its own code, and another for its cause."
            settle(sheet, forms, [code], why)
            named = [s for s in sheet.matched(causes) if any(map(said.overlaps, s.mentions))]
            for cause in named[:1]:
                sheet.derive(cause.code, sheet.accepted({code}), cause.mentions, why)
            return


@rule(Step.LINK)
def hypertensive_disease(sheet: Worksheet) -> None:
    kidney, heart = _linked(sheet, _KIDNEY, _KIDNEY_CAUSES), _linked(sheet, _HEART, _HEART_CAUSES)
    forms, parts = forms_of(sheet, _HYPERTENSION), kidney[:1] + heart[:1]
    # The ranker has seen that I10 goes uncoded beside these.
    needs_it = [] if sheet.accepted(_CODED_ELSEWHERE) else parts or sheet.accepted(_CRISES)
    about = forms + (sheet.named(_HYPERTENSION) + sheet.accepted(_CRISES) if needs_it else [])
    if not (said := sheet.find(_SAID, *about)):
        for form in (s for s in forms if s.code != "I10" and sheet.recommends(s)):
            sheet.overrule(form, "The note does not say that there is hypertension.")
        return
    has_heart = bool(heart or sheet.find(_HYPERTENSIVE_HEART, *about))
    # One phrase may hold both, and leave the heart's own code no chance.
    has_heart |= bool(sheet.find(_ENLARGED, *filter(sheet.recommends, forms), reach=0))
    has_kidney = bool(kidney or sheet.find(_HYPERTENSIVE_KIDNEY, *about))
    code, why = _code_for(sheet, has_heart, has_kidney, any(s.code in _FAILURE for s in heart))
    if forms:
        settle(sheet, forms, [code], why)
    if needs_it and (parts or not forms):
        sheet.derive(code, needs_it[:1], [said, *(part.mentions[0] for part in parts)], why)
    for part in (s for s in heart if s.code in _ABSORBED):
        sheet.put_aside(part, "combined")


def _linked(sheet: Worksheet, codes: CodeSet, other_causes: str) -> list[Suggestion]:
    diseases = sheet.accepted(codes)
    has_other_cause = sheet.find(_NOT_FROM_IT, *diseases, any_status=True) or any(
        sheet.find_cause(other_causes, disease) and not sheet.find_cause(_SAID, disease)
        for disease in diseases
    )
    return [] if has_other_cause else diseases


def _code_for(sheet: Worksheet, heart: bool, kidney: bool, failing: bool) -> tuple[str, str]:
    end_stage = bool(sheet.accepted(_END_STAGE))
    if heart and kidney:
        why = "Hypertension with heart disease and chronic kidney disease takes one code."
        return (f"I13.{2 * end_stage}" if failing else f"I13.1{end_stage:d}"), why
    if kidney:
        why = "Hypertension is assumed to be the cause of chronic kidney disease."
        return "I12.0" if end_stage else "I12.9", why
    if heart:
        why = "Hypertension is assumed to be the cause of this heart disease."
        return "I11.0" if failing else "I11.9", why
    return "I10", "No heart or kidney disease is tied to the hypertension."


@rule(Step.SHARPEN)
def hypertensive_crisis(sheet: Worksheet) -> None:
    forms = forms_of(sheet, code_set("I16"))
    for word, code in ("emergency", "I16.1"), ("urgency", "I16.0"):
        if sheet.find(f"hypertensive {word}", *forms):
            settle(sheet, forms, [code], "A hypertensive crisis is coded by its gravest name.")
            return
