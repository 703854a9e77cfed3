"""The mother's record: conditions in pregnancy, the delivery and its outcome."""

from notecoder.code_systems.icd9cm.code_sets import BIRTHS, MOTHERS, OBSTETRIC, PERINATAL, CodeSet
from notecoder.code_systems.icd9cm.completion import EPISODE_OF_PREGNANCY, with_fifth_digit
from notecoder.code_systems.icd9cm.rules.newborn import is_newborn
from notecoder.code_systems.icd9cm.rules.tables import (
    by_codes,
)
from notecoder.coding.conventions.births import (
    AFTER_DELIVERY,
    CESAREAN,
    INCIDENTAL,
    PREGNANT_NOW,
    delivery_in_stay,
    of_this_pregnancy,
    outcome_among,
)
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

# A condition, and the code that leads it during pregnancy. Both are reported.
_IN_PREGNANCY = by_codes(
    {
        "250": "648.00", "240-246": "648.10", "280-285": "648.20", "304": "648.30",
        "290-303 305.0 305.2-305.9 306-316": "648.40", "305.1": "649.00", "278.0": "649.10",
        "345": "649.40", "590 595 599.0": "646.60", "480-488 493 540 541 574 575": "648.90",
    }
)  # fmt: skip
# These have an obstetric code in place of their own.
_IN_PUERPERIUM = by_codes({"611.0": "675.20", "615": "670.10", "425.4": "674.50"})
_ABOUT_PREGNANCY = CodeSet("630-679 V22-V24 V27 V30-V39 72-75")
_OUTCOMES, _SUPERVISION = CodeSet("V27"), CodeSet("V22")
_EARLY_LOSS, _CESAREANS = CodeSet("630-639"), CodeSet("74")
_OPERATIVE_DELIVERIES = CodeSet("72 73.6 74")
_SINCE_BIRTH = rf"postpartum|acute blood loss|{AFTER_DELIVERY}"
# The outcome if all were born alive, if some were, and if none was.
_OUTCOME_OF = {
    r"triplets?|quadruplets?": ("V27.5", "V27.6", "V27.7"),
    r"twins?": ("V27.2", "V27.3", "V27.4"),
}
_OUTCOME_OF_ONE = ("V27.0", "V27.1", "V27.1")


def _now(sheet: Worksheet, pattern: str) -> Mention | None:
    return of_this_pregnancy(sheet, pattern, sheet.mentions_of(_ABOUT_PREGNANCY))


def _delivery(sheet: Worksheet) -> Mention | None:
    return delivery_in_stay(sheet, sheet.mentions_of(_ABOUT_PREGNANCY))


def _mothers_codes(sheet: Worksheet) -> list[Suggestion]:
    return [] if is_newborn(sheet) else sheet.accepted(MOTHERS)


@rule(Step.SHARPEN)
def puerperal_conditions(sheet: Worksheet) -> None:
    for conditions, code in _IN_PUERPERIUM:
        for condition in sheet.accepted(conditions):
            if sheet.find(rf"postpartum|puerperal|{AFTER_DELIVERY}", condition, reach=6):
                why = "After a delivery this condition takes its obstetric code."
                sheet.replace([condition], with_fifth_digit(sheet.labels, code, "12"), why)


@rule(Step.ACCOMPANY)
def conditions_in_pregnancy(sheet: Worksheet) -> None:
    if is_newborn(sheet) or sheet.accepted(_EARLY_LOSS):
        return
    if not sheet.accepted(OBSTETRIC) and not sheet.find(
        PREGNANT_NOW, *sheet.mentions_of(_ABOUT_PREGNANCY)
    ):
        return
    why = "In pregnancy, a condition takes its obstetric code and then its own."
    for conditions, code in _IN_PREGNANCY:
        code = with_fifth_digit(sheet.labels, code, "12")
        if found := sheet.accepted(conditions)[:1]:
            sheet.derive(code, found, found[0].mentions, why)
        elif (leading := sheet.accepted({code})) and (
            found := sheet.named_with(leading[0], conditions)
        ):
            sheet.derive(found[0].code, leading, found[0].mentions, why)


@rule(Step.ACCOMPANY)
def incidental_pregnancy(sheet: Worksheet) -> None:
    if said := sheet.find(INCIDENTAL, *sheet.mentions_of(_ABOUT_PREGNANCY)):
        why = "The clinician calls the pregnancy incidental."
        sheet.derive("V22.2", [], [said], why)
        for obstetric in sheet.accepted(OBSTETRIC):
            sheet.overrule(obstetric, why)


@rule(Step.ACCOMPANY)
def babys_codes_are_not_mothers(sheet: Worksheet) -> None:
    if _mothers_codes(sheet):
        for other in sheet.accepted(PERINATAL) + sheet.accepted(BIRTHS):
            sheet.put_aside(other, "other_record")


@rule(Step.ACCOMPANY)
def outcome_of_delivery(sheet: Worksheet) -> None:
    mothers = _mothers_codes(sheet)
    if not mothers or sheet.accepted(_EARLY_LOSS) or not (delivery := _delivery(sheet)):
        return
    codes = next((c for words, c in _OUTCOME_OF.items() if _now(sheet, words)), _OUTCOME_OF_ONE)
    outcome = outcome_among(sheet, codes, sheet.mentions_of(_ABOUT_PREGNANCY))
    why = "Every delivery takes one code for its outcome."
    sheet.derive(outcome, [mothers], [delivery], why)
    for other in sheet.accepted(_OUTCOMES) + sheet.accepted(_SUPERVISION):
        if other.code != outcome:
            sheet.overrule(other, why)


@rule(Step.ACCOMPANY)
def cesarean_is_a_procedure(sheet: Worksheet) -> None:
    outcome = sheet.accepted(_OUTCOMES)[:1]
    if not outcome or sheet.accepted(_CESAREANS) or _now(sheet, "vaginal (?:delivery|birth)|vbac"):
        return
    if said := _now(sheet, CESAREAN):
        sheet.derive("74.1", outcome, [said], "A cesarean delivery is also a procedure.")


@rule(Step.ACCOMPANY)
def assisted_delivery(sheet: Worksheet) -> None:
    outcome = sheet.accepted(_OUTCOMES)[:1]
    said = _now(sheet, r"spontaneous (?:\w+ )?delivery") if outcome else None
    if said and not sheet.accepted(_OPERATIVE_DELIVERIES):
        sheet.derive("73.59", outcome, [said], "A spontaneous delivery is also a procedure.")


@rule(Step.ACCOMPANY)
def normal_delivery(sheet: Worksheet) -> None:
    if any(s.code != "650" for s in sheet.accepted(OBSTETRIC)):
        for normal in sheet.accepted({"650"}) + sheet.accepted(_SUPERVISION):
            sheet.overrule(normal, "It is only for a pregnancy or delivery with no complication.")
    elif (outcome := sheet.accepted({"V27.0"})) and not _now(sheet, f"{CESAREAN}|forceps|vacuum"):
        sheet.derive("650", outcome, outcome[0].mentions, "A delivery with no complication is 650.")


@rule(Step.COMPLETE)
def episode_of_pregnancy(sheet: Worksheet) -> None:
    """The fifth digit: 1 or 2 delivered in this stay, 3 still pregnant, 4 after an earlier stay."""
    conditions, about = sheet.listed(EPISODE_OF_PREGNANCY), sheet.mentions_of(_ABOUT_PREGNANCY)
    if not conditions:
        return
    is_after = sheet.find(rf"postpartum|puerper\w+|{AFTER_DELIVERY}", *about)
    if _delivery(sheet) or sheet.accepted(_OUTCOMES):
        digits, why = "12", "The fifth digit says that she delivered in this stay."
    elif is_after and not sheet.find(rf"{PREGNANT_NOW}|\d\dw\dd", *about):
        digits, why = "40", "The fifth digit says that she delivered before this encounter."
    else:
        digits, why = "3410", "The fifth digit says that there was no delivery in this encounter."
    for condition in conditions:
        came_after = digits == "12" and sheet.find(_SINCE_BIRTH, condition.mentions[0], reach=4)
        code = with_fifth_digit(sheet.labels, condition.code, "21" if came_after else digits)
        sheet.replace([condition], code, why)
