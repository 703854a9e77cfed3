"""Whether a disease is current, or only history."""

from notecoder.code_systems.icd9cm.code_sets import MALIGNANCIES, CodeSet
from notecoder.code_systems.icd9cm.rules.tables import by_codes
from notecoder.coding.conventions.hedges import WEEKS_A_YEAR, drop_finished
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

# A disease, and the code for it once it is over.
_PERSONAL = by_codes(
    {
        "150": "V10.03", "151": "V10.04", "153": "V10.05", "154": "V10.06", "155": "V10.07",
        "161": "V10.21", "162": "V10.11", "172": "V10.82", "173": "V10.83", "174 175": "V10.3",
        "179 182": "V10.42", "180": "V10.41", "183": "V10.43", "185": "V10.46", "186": "V10.47",
        "188": "V10.51", "189.0": "V10.52", "191": "V10.85", "193": "V10.87", "201": "V10.72",
        "211.3": "V12.72", "415.1": "V12.55", "434 435": "V12.54", "453": "V12.51",
        "592": "V13.01",
    }
)  # fmt: skip
_VASCULAR_EVENTS = CodeSet("415.1 434 435 453")
_UNDER_TREATMENT = (
    r"(?:on|receiving|undergoing|currently|continues|cycle \d of) (?:\w+ ){0,2}"
    r"(?:chemotherapy|radiation|tamoxifen|anastrozole|letrozole|arimidex|lupron|leuprolide)"
)
_CURED = (
    r"cured|survivor|completed (?:\w+ )?(?:treatment|therapy)"
    r"|(?:resected|excised|treated) (?:\w+ ){0,3}(?:years ago|in (?:19|20)\d\d)"
)
# The rest last for life, or are what something past has left.
_CAN_END = CodeSet(
    "001-041 045-136 240-243 276 285 288 320-325 380-383 411 415 420-427 451-455 460-488 "
    "507-513 518 530-535 540-543 557-562 566-578 584 590-599 680-686 780-904 910-995"
)


@rule(Step.ADMIT)
def personal_history(sheet: Worksheet) -> None:
    for diseases, history in _PERSONAL:
        for disease in sheet.accepted(diseases):
            past = sheet.accepted({history})
            if _is_over(sheet, disease):
                why = "A disease that is over takes a history code."
                sheet.derive(history, [disease], disease.mentions, why)
                sheet.put_aside(disease, "historical")
            elif (
                past
                and disease.code in MALIGNANCIES
                and _is_history_likelier(sheet, disease, past[0])
            ):
                sheet.put_aside(disease, "historical")
            elif past and disease.code in MALIGNANCIES:
                why = "A cancer that is present or being treated is coded as current."
                sheet.overrule(past[0], why)


def _is_history_likelier(sheet: Worksheet, cancer: Suggestion, history: Suggestion) -> bool:
    return history.score > cancer.score and not sheet.find(_UNDER_TREATMENT, cancer)


def _is_over(sheet: Worksheet, disease: Suggestion) -> bool:
    if sheet.find(f"{_UNDER_TREATMENT}|recurren(?:t|ce)", disease):
        return False
    if disease.is_past:
        return True
    if disease.code in _VASCULAR_EVENTS:
        return all((sheet.weeks_since(m) or 0) >= WEEKS_A_YEAR for m in disease.mentions)
    return disease.code in MALIGNANCIES and all(sheet.find(_CURED, m) for m in disease.mentions)


@rule(Step.ADMIT)
def treated_cancer_is_current(sheet: Worksheet) -> None:
    for diseases, history in _PERSONAL:
        if history in sheet.suggestions and history.startswith("V10"):
            for past in sheet.accepted({history}):
                if sheet.find(_UNDER_TREATMENT, past) and (cancers := sheet.named(diseases)):
                    why = "A cancer that is present or being treated is coded as current."
                    sheet.replace([past], cancers[0].code, why)


@rule(Step.PRUNE)
def finished_problems(sheet: Worksheet) -> None:
    drop_finished(sheet, _CAN_END)
