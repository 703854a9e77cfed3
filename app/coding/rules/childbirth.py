"""The mother's record and the newborn's, which share no codes."""

from app.codes.digits import EPISODE_OF_PREGNANCY, with_fifth_digit
from app.codes.icd9 import OBSTETRIC, PERINATAL, CodeSet
from app.coding.rules.tables import read_table
from app.coding.sheet import Mention, Sheet
from app.text.assertion import HISTORICAL

_TABLE = read_table("childbirth")
_IN_PREGNANCY = [(CodeSet(codes), code) for codes, code in _TABLE["in_pregnancy"].items()]
_IN_NEWBORN = [(CodeSet(codes), code) for codes, code in _TABLE["in_newborn"].items()]
_BIRTHS, _OUTCOMES = CodeSet("V30-V39"), CodeSet("V27")
_MOTHERS = CodeSet("630-679 V22-V24 V27 72-75")
_SUPERVISION = CodeSet("V22")
_EARLY_LOSS = CodeSet("630-639")
_CESAREAN = r"cesarean|caesarean|c section"
_DELIVERED = (
    r"(?<!who )delivered|delivery of|gave birth|(?:vaginal|forceps|vacuum|assisted|spontaneous|normal) delivery"
    rf"|{_CESAREAN}|apgars?|liveborn|stillborn"
)
_AFTER_DELIVERY = r"(?:days?|weeks?) (?:postpartum|after (?:\w+ ){0,3}(?:delivery|cesarean|section))|postpartum (?:visit|check)|readmi\w+"
_PREGNANT = r"pregnant|weeks (?:of )?gestation|pregnancy at|at \d+ weeks|trimester"
_NEWBORN_YEARS = 28 / 365
_OUTCOME_WORDS = (("triplets?", "V27.5"), ("twins?", "V27.2"), ("stillb\\w+|fetal demise", "V27.1"))


def _is_newborn(sheet: Sheet) -> bool:
    age = sheet.encounter.age
    return age is not None and age <= _NEWBORN_YEARS


def _delivery(sheet: Sheet) -> Mention | None:
    if sheet.encounter.setting == "outpatient" or sheet.find(f"{_AFTER_DELIVERY}|undelivered"):
        return None
    return next((m for _, m in sheet.find_all(_DELIVERED) if not m.flags & HISTORICAL), None)


def conditions_in_pregnancy(sheet: Sheet) -> None:
    obstetric = sheet.accepted(_MOTHERS)
    if (
        _is_newborn(sheet)
        or sheet.accepted(_EARLY_LOSS)
        or sheet.find("incidental(?:ly)? pregnan\\w+|pregnancy (?:is )?incidental")
    ):
        return
    if not obstetric and not sheet.find(
        r"\d+ weeks (?:pregnant|gestation)|is pregnant|pregnant (?:at|woman|patient|female)"
    ):
        return
    for conditions, code in _IN_PREGNANCY:
        if condition := sheet.accepted(conditions):
            rule = "In pregnancy, a condition is led by its obstetric code."
            sheet.add(
                with_fifth_digit(sheet.labels, code, "12"),
                condition[0].score * 0.9,
                condition[0].mentions,
                rule,
            )


def episode_of_pregnancy(sheet: Sheet) -> None:
    """The fifth digit: 1 or 2 delivered in this stay, 3 still pregnant, 4 after an earlier stay."""
    conditions = sheet.listed(EPISODE_OF_PREGNANCY)
    if not conditions:
        return
    if _delivery(sheet):
        digits, rule = "12", "The fifth digit says that she delivered in this stay."
    elif sheet.find(f"{_AFTER_DELIVERY}|postpartum") and not sheet.find(_PREGNANT):
        digits, rule = "40", "The fifth digit says that she delivered before this encounter."
    else:
        digits, rule = "310", "The fifth digit says that she has not yet delivered."
    for condition in conditions:
        sheet.recode(condition, with_fifth_digit(sheet.labels, condition.code, digits), rule)


def delivery(sheet: Sheet) -> None:
    mothers = sheet.accepted(_MOTHERS)
    if not mothers or _is_newborn(sheet):
        return
    for other in sheet.accepted(PERINATAL) + sheet.accepted(_BIRTHS):
        sheet.put_aside(other, "other_record")
    complications = [s for s in sheet.accepted(OBSTETRIC) if s.code != "650"]
    for normal in sheet.accepted({"650"}) + sheet.accepted(_SUPERVISION):
        if complications:
            sheet.overrule(normal, "It is only for a pregnancy or delivery with no complication.")
    mention = _delivery(sheet)
    if mention is None or sheet.accepted(_EARLY_LOSS):
        return
    outcome = next((code for words, code in _OUTCOME_WORDS if sheet.find(words)), "V27.0")
    rule = "Every delivery takes a code for its outcome."
    for other in sheet.accepted(_OUTCOMES) + sheet.accepted(_SUPERVISION):
        if other.code != outcome:
            sheet.overrule(other, rule)
    sheet.add(outcome, mothers[0].score, [mention], rule)
    if not complications and not sheet.find(f"{_CESAREAN}|forceps|vacuum"):
        sheet.add(
            "650", mothers[0].score * 0.8, [mention], "A delivery with no complication is 650."
        )


def newborn(sheet: Sheet) -> None:
    if not _is_newborn(sheet):
        return
    lead = max((s.score for s in sheet.accepted()), default=0.5)
    for mothers in sheet.accepted(_MOTHERS):
        sheet.put_aside(mothers, "other_record")
    for adults, code in _IN_NEWBORN:
        for condition in sheet.accepted(adults):
            if sheet.accepted(CodeSet(code[:3] if code == "774.6" else code)):
                sheet.put_aside(condition, "age")
            else:
                sheet.recode(condition, code, "A newborn's condition takes a perinatal code.")
    born = sheet.find(r"born|delivered|liveborn|delivery|newborn (?:\w+ )?(?:via|by)")
    elsewhere = sheet.find(
        r"transferred (?:from|in|here)|readmi\w+|outside hospital|brought in|(?:admitted|presents) from home"
    )
    code = None
    if born and not elsewhere and sheet.encounter.setting == "inpatient":
        code = f"V3{bool(sheet.find('twins?')):d}.0{bool(sheet.find(_CESAREAN)):d}"
        if sheet.find(
            r"(?:born|delivered) (?:\w+ ){0,3}(?:at home|en route|in the (?:car|ambulance))"
        ):
            code = code[:3] + ".1"
        sheet.add(code, lead, [born], "The birth stay leads with the type of birth.")
    for birth in sheet.accepted(_BIRTHS):
        if birth.code != code and (code or elsewhere or sheet.encounter.setting == "outpatient"):
            sheet.overrule(birth, "One birth code is given, and only in the birth stay.")
