"""The mother's record and the newborn's, which share no codes."""

import re

from notecoder.code_systems.icd9cm.code_sets import OBSTETRIC, PERINATAL, CodeSet, code_set
from notecoder.code_systems.icd9cm.completion import EPISODE_OF_PREGNANCY, with_fifth_digit
from notecoder.code_systems.icd9cm.rules.tables import read_table, read_wordings
from notecoder.coding.conventions.worksheet import Mention, Worksheet
from notecoder.text.assertion import HISTORICAL

_TABLE = read_table("childbirth")
_WORDS = read_wordings("childbirth")
_IN_PREGNANCY = [(CodeSet(codes), code) for codes, code in _TABLE["in_pregnancy"].items()]
_IN_NEWBORN = [(CodeSet(codes), code) for codes, code in _TABLE["in_newborn"].items()]
_BIRTHS, _OUTCOMES = CodeSet("V30-V39"), CodeSet("V27")
_MOTHERS = CodeSet("630-679 V22-V24 V27 72-75")
_SUPERVISION, _EARLY_LOSS = CodeSet("V22"), CodeSet("630-639")
_CESAREANS = CodeSet("74")
_NEWBORN_YEARS = 28 / 365
_OUTCOME_WORDS = (("triplets?", "V27.5"), ("twins?", "V27.2"), (r"stillb\w+|fetal demise", "V27.1"))


def _is_newborn(sheet: Worksheet) -> bool:
    age = sheet.encounter.age
    return age is not None and age <= _NEWBORN_YEARS


def _delivery(sheet: Worksheet) -> Mention | None:
    if sheet.encounter.setting == "outpatient" or sheet.find(_WORDS["no_delivery_now"]):
        return None
    # "Status post cesarean" is this stay's delivery, unless the note says that it was earlier.
    return next(
        (
            mention
            for found, mention in sheet.find_all(_WORDS["delivered"])
            if not mention.flags & HISTORICAL or "status post" in found[0]
        ),
        None,
    )


def conditions_in_pregnancy(sheet: Worksheet) -> None:
    if _is_newborn(sheet) or sheet.accepted(_EARLY_LOSS):
        return
    if incidental := sheet.find(_WORDS["incidental"]):
        sheet.add("V22.2", 0.8, [incidental], "The clinician calls the pregnancy incidental.")
        for obstetric in sheet.accepted(OBSTETRIC):
            sheet.overrule(obstetric, "The clinician calls the pregnancy incidental.")
        return
    if not sheet.accepted(OBSTETRIC) and not sheet.find(_WORDS["pregnant_now"]):
        return
    rule = "In pregnancy, a condition takes its obstetric code and then its own."
    for conditions, code in _IN_PREGNANCY:
        code = with_fifth_digit(sheet.labels, code, "12")
        if found := sheet.accepted(conditions):
            sheet.add(code, found[0].score * 0.9, found[0].mentions, rule)
        elif (leading := sheet.accepted({code})) and (found := sheet.named(conditions)):
            sheet.add(found[0].code, leading[0].score * 0.9, found[0].mentions, rule)


def episode_of_pregnancy(sheet: Worksheet) -> None:
    """The fifth digit: 1 or 2 delivered in this stay, 3 still pregnant, 4 after an earlier stay."""
    conditions = sheet.listed(EPISODE_OF_PREGNANCY)
    if not conditions:
        return
    if _delivery(sheet):
        digits, rule = "12", "The fifth digit says that she delivered in this stay."
    elif sheet.find(_WORDS["postpartum"]) and not sheet.find(_WORDS["pregnant_now"]):
        digits, rule = "40", "The fifth digit says that she delivered before this encounter."
    else:
        digits, rule = "3410", "The fifth digit says that there was no delivery in this encounter."
    for condition in conditions:
        sheet.recode(condition, with_fifth_digit(sheet.labels, condition.code, digits), rule)


def delivery(sheet: Worksheet) -> None:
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
    rule = "Every delivery takes one code for its outcome."
    for other in sheet.accepted(_OUTCOMES) + sheet.accepted(_SUPERVISION):
        if other.code != outcome:
            sheet.overrule(other, rule)
    sheet.add(outcome, mothers[0].score, [mention], rule)
    operated = re.search(_WORDS["cesarean"], " ".join(sheet.note.words[p] for p in mention.words))
    if (
        operated
        and not sheet.accepted(_CESAREANS)
        and not sheet.find("vaginal (?:delivery|birth)|vbac")
    ):
        sheet.add(
            "74.1", mothers[0].score * 0.8, [mention], "A cesarean delivery is also a procedure."
        )
    if not complications and not sheet.find(f"{_WORDS['cesarean']}|forceps|vacuum"):
        sheet.add(
            "650", mothers[0].score * 0.8, [mention], "A delivery with no complication is 650."
        )


def perinatal_codes(sheet: Worksheet) -> None:
    if not _is_newborn(sheet):
        return
    for mothers in sheet.accepted(_MOTHERS):
        sheet.put_aside(mothers, "other_record")
    for adults, code in _IN_NEWBORN:
        for condition in sheet.named(adults)[:1]:
            if not sheet.accepted(code_set("773 774" if code == "774.6" else code)):
                # The ranker marks an adult's code down in a newborn, so its score says little.
                score = max(condition.score, 0.45 if condition.mentions[0].quality > 0.75 else 0)
                sheet.add(code, score, condition.mentions, "A newborn takes a perinatal code.")
            sheet.put_aside(condition, "age")


def type_of_birth(sheet: Worksheet) -> None:
    if not _is_newborn(sheet):
        return
    later = sheet.encounter.setting == "outpatient" or sheet.find(_WORDS["after_birth_stay"])
    born, code = sheet.find(_WORDS["born"]), None
    if born and not later:
        place = (
            "1"
            if sheet.find(_WORDS["born_outside"])
            else "01"
            if sheet.find(_WORDS["cesarean"])
            else "00"
        )
        code = f"{'V31' if sheet.find('twins?') else 'V30'}.{place}"
        score = max((s.score for s in sheet.accepted()), default=0.5)
        sheet.add(code, score, [born], "The birth stay leads with the type of birth.")
    for birth in sheet.accepted(_BIRTHS):
        if birth.code != code and (code or later):
            sheet.overrule(birth, "One birth code is given, and only in the birth stay.")
