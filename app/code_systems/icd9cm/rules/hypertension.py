"""Hypertension: the link to the kidney is assumed, and the link to the heart must be written."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_HYPERTENSION = CodeSet("401-404")
_WITH_KIDNEY = CodeSet("403 404")
_KIDNEY_DISEASE, _END_STAGE = CodeSet("585"), CodeSet("585.5 585.6")
_HEART_DISEASE, _HEART_FAILURE = (
    CodeSet("402 404 425.4 428 429.0-429.3 429.8 429.9"),
    CodeSet("428"),
)
_ABSORBED = CodeSet("429.3 429.9")
_HYPERTENSIVE_HEART = r"hypertensive (?:\w+ ){0,3}?(?:heart|cardio\w+|cardiac)"
_CHRONIC = r"chronic|hypertensive|end stage"
_NOT_FROM_IT = r"(?:not (?:due|related|secondary)|unrelated) to (?:\w+ )?hypertension"
# Diabetes is left out: coders keep the assumed link beside it.
_OTHER_KIDNEY_CAUSES = r"polycystic|lupus|glomerul\w+|obstructive|reflux|lithium|nephrectomy|iga"


@rule(Step.LINK)
def hypertensive_disease(sheet: Worksheet) -> None:
    # The ranker has seen that 401 goes uncoded beside kidney disease.
    kidney = sheet.accepted(_KIDNEY_DISEASE)[:1]
    forms = sheet.accepted(_HYPERTENSION) or (sheet.named(_HYPERTENSION)[:1] if kidney else [])
    if not forms:
        return
    has_kidney = bool(kidney or _chronic_forms(sheet)) and not _has_other_cause(sheet, kidney)
    has_heart = _is_heart_blamed(sheet, forms)
    code, why = _code_for(sheet, forms, has_heart, has_kidney)
    if has_heart or has_kidney:
        premises = [kidney[0]] if has_kidney and kidney else [sheet.matched(_HYPERTENSION)]
        sheet.derive(code, premises, [part.mentions[0] for part in forms[:1] + kidney], why)
        for part in forms + (sheet.accepted(_ABSORBED) if has_heart else []):
            if part.code != code:
                sheet.put_aside(part, "combined")
    elif sheet.recommends(forms[0]):
        sheet.replace(forms, code, why)


def _chronic_forms(sheet: Worksheet) -> list[Suggestion]:
    """Acute kidney failure beside hypertension matches 403 too."""
    forms = sheet.accepted(_WITH_KIDNEY)
    return [s for s in forms if sheet.find(_CHRONIC, s) or not sheet.find("acute", s, reach=1)]


def _has_other_cause(sheet: Worksheet, kidney: list[Suggestion]) -> bool:
    return any(
        sheet.find(_NOT_FROM_IT, disease, any_status=True)
        or sheet.find_cause(_OTHER_KIDNEY_CAUSES, disease)
        for disease in kidney
    )


def _is_heart_blamed(sheet: Worksheet, forms: list[Suggestion]) -> bool:
    return bool(sheet.find(_HYPERTENSIVE_HEART, *forms)) or any(
        sheet.find_cause(r"(?<!pulmonary )hypertension", disease)
        and not sheet.find(_NOT_FROM_IT, disease, any_status=True)
        for disease in sheet.named(_HEART_DISEASE)
    )


def _code_for(
    sheet: Worksheet, forms: list[Suggestion], has_heart: bool, has_kidney: bool
) -> tuple[str, str]:
    kind = next((form.code[4] for form in forms if form.code[4] in "01"), "9")
    end_stage = bool(sheet.accepted(_END_STAGE))
    failing = bool(sheet.accepted(_HEART_FAILURE) or sheet.find("heart failure", *forms))
    if has_heart and has_kidney:
        why = "Hypertensive heart disease with chronic kidney disease takes one code."
        return f"404.{kind}{failing + 2 * end_stage}", why
    if has_kidney:
        why = "Hypertension with chronic kidney disease is assumed to be its cause."
        return f"403.{kind}{end_stage:d}", why
    if has_heart:
        return f"402.{kind}{failing:d}", "The note blames the heart disease on hypertension."
    return f"401.{kind}", "The note ties no heart or kidney disease to the hypertension."


@rule(Step.ACCOMPANY)
def parts_of_hypertensive_disease(sheet: Worksheet) -> None:
    """The kidney's stage and the type of heart failure each take a second code."""
    for disease in sheet.accepted(_WITH_KIDNEY)[:1]:
        if not sheet.accepted(_KIDNEY_DISEASE):
            why = f"{disease.code} takes a second code for the stage."
            sheet.derive("585.9", [disease], disease.mentions, why)
    for disease in sheet.accepted(code_set("402 404"))[:1]:
        if disease.code[-1] in "13" and not sheet.accepted(_HEART_FAILURE):
            named = sheet.named(_HEART_FAILURE)
            for failure in sorted(named, key=lambda s: -s.mentions[0].quality)[:1]:
                why = f"{disease.code} takes a second code for the heart failure."
                sheet.derive(failure.code, [disease], failure.mentions, why)
