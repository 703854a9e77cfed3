"""Visits of people who are well: routine examinations and screening."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.rules.siblings import merge
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_GENERAL, _SCREENING = CodeSet("Z00.0 Z00.1"), CodeSet("Z11-Z13")
_OF_A_CHILD = r"well (?:child|baby|infant)|wcc|newborn (?:visit|check)"
_OF_AN_ADULT = (
    r"(?:annual|yearly|routine|preventive) (?:physical|check ?up)|wellness (?:visit|exam)"
)
_ABNORMAL = r"(?<!without )(?<!no )abnormal findings?"
_ADULT_YEARS, _FIRST_WEEK, _FIRST_MONTH = 18, 8 / 365, 29 / 365
# The reason for a visit, as its first sentences give it.
_VISITS = {
    r"well woman|annual (?:gyn\w*|pelvic)|routine gyn\w*": ("Z01.419", CodeSet("Z01.41")),
    _OF_A_CHILD: ("Z00.129", _GENERAL),
    _OF_AN_ADULT: ("Z00.00", _GENERAL),
    r"(?<!at a )(?:sports?|pre ?participation) physical": ("Z02.5", CodeSet("Z02.5")),
    r"preoperative (?:medical )?(?:exam\w*|evaluation|clearance|physical|assessment)": (
        "Z01.818",
        CodeSet("Z01.81"),
    ),
    r"postpartum (?:visit|check\w*)": ("Z39.2", CodeSet("Z39")),
    r"screening colonoscopy": ("Z12.11", CodeSet("Z12.11")),
    r"screening (?:mammogra\w+|tomosynthesis)": ("Z12.31", CodeSet("Z12.31")),
    r"osteoporosis screening|screening (?:dexa|dxa|bone density)": ("Z13.820", CodeSet("Z13.820")),
    r"anatomy (?:screening|scan|survey|ultrasound)": ("Z36.3", CodeSet("Z36")),
}
_OPENING = 3  # In sentences.
_CALLED_SCREENING = r"screen\w*|routine|annual|average risk|asymptomatic|pap|testing|surveillance"


@rule(Step.SHARPEN)
def reason_for_well_visit(sheet: Worksheet) -> None:
    opening = every_sentence(sheet)[:_OPENING] if sheet.is_outpatient else []
    if not sheet.find("|".join(_VISITS), *opening):
        return
    for words, (code, family) in _VISITS.items():
        said = sheet.find(words, *opening)
        if said and not said.is_past and not sheet.accepted(family):
            sheet.derive(code, [], [said], "The note gives this as the reason for the visit.")
            return


@rule(Step.SHARPEN)
def examination_by_age(sheet: Worksheet) -> None:
    if not (exams := sheet.accepted(_GENERAL)):
        return
    age, code = sheet.encounter.age, exams[0].code
    # A finding may be called abnormal in other words, which the ranker judges.
    is_abnormal = code in ("Z00.01", "Z00.121") or sheet.find(_ABNORMAL, *exams)
    if age is not None and age >= _ADULT_YEARS and sheet.find(_OF_A_CHILD, *exams):
        age = None  # It is the parent's.
    if age is not None and age < _FIRST_MONTH:
        # The word "newborn" reads as an age of 0, and gives no days.
        if age or not code.startswith("Z00.11"):
            code = "Z00.110" if age < _FIRST_WEEK else "Z00.111"
    elif age is not None or not code.startswith("Z00.11"):
        is_child = code.startswith("Z00.1") if age is None else age < _ADULT_YEARS
        codes = ("Z00.129", "Z00.121") if is_child else ("Z00.00", "Z00.01")
        code = codes[bool(is_abnormal)]
    why = "A routine examination takes one code, by the patient's age and what was found."
    merge(sheet, exams, code, why)


@rule(Step.PRUNE)
def screening_must_be_stated(sheet: Worksheet) -> None:
    for screening in sheet.accepted(_SCREENING):
        if not sheet.find(_CALLED_SCREENING, screening, any_status=True):
            sheet.overrule(screening, "A test is diagnostic unless the note calls it screening.")
