"""Visits of people who are well: routine examinations and screening."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.rules.siblings import merge
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import NEGATED, PLANNED

_GENERAL, _SCREENING = CodeSet("Z00.0 Z00.1"), CodeSet("Z11-Z13")
_OF_A_CHILD = (
    r"well (?:child|baby|infant|adolescent|teen)|wcc|newborn (?:visit|check)"
    r"|(?:month|year|week)s? (?:old )?(?:well (?:visit|check|exam\w*)"
    r"|check ?up(?! (?:of|on|for|after)))"
)
_OF_AN_ADULT = (
    r"(?:annual|yearly|routine|general|kindergarten|preventive|preventative|periodic)"
    r" (?:(?:adult|health|medical) )?"
    r"(?:physical(?! therapy)|check ?up"
    r"|(?<!general )(?:check|exam|examination)(?! (?:of|on|for|after)\b))"
    r"|(?:wellness|preventive|preventative|health maintenance|well adult) (?:care )?"
    r"(?:visit|exam\w*|check)|(?:here|in|presents|comes|came) for (?:a|his|her|their) "
    r"(?:(?:complete|general|regular) )?(?:physical(?! therapy)|annual(?! \w))|well (?:visit|check)"
)
_ABNORMAL = r"(?<!without )(?<!no )abnormal findings?"
_FOUND = (
    r"found|reveal\w+|discovered|detected|noted|palpated|heard|picked up|incidental\w*|new|newly"
    r"|exam\w* (?:\w+ )?(?:show\w+|notable|significant|remarkable)|on exam\w*|failed"
)
_FINDINGS, _GYNECOLOGICAL = CodeSet("A00-N99 Q00-R99"), CodeSet("Z01.41")
_CHILDS_AGE = (
    r"(?<!0 )(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|1[3-7]) year old"
)
_FOR_A_DISEASE = r"check ?up (?:of|on|for) (?:his|her|their)"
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
    r"lung (?:cancer )?screening|screen\w* for lung cancer": ("Z12.2", CodeSet("Z12.2")),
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
    if not sheet.find("|".join(_VISITS), *opening, any_status=True):
        return
    for words, (code, family) in _VISITS.items():
        said = sheet.find(words, *opening, any_status=code == "Z12.2")
        # What is screened for reads as hypothetical.
        if said and code == "Z12.2" and said.flags & (NEGATED | PLANNED):
            continue
        if said and not said.is_past and not sheet.accepted(family):
            code = _general_code(sheet, code, [said]) if code in _GENERAL else code
            sheet.derive(code, [], [said], "The note gives this as the reason for the visit.")
            return


@rule(Step.SHARPEN)
def examination_by_age(sheet: Worksheet) -> None:
    if exams := sheet.accepted(_GENERAL):
        code = _general_code(sheet, exams[0].code, [m for s in exams for m in s.mentions])
        why = "A routine examination takes one code, by the patient's age and what was found."
        merge(sheet, exams, code, why)


def _general_code(sheet: Worksheet, code: str, said: list[Mention]) -> str:
    age = sheet.encounter.age
    # A finding may be called abnormal in other words, which the ranker judges.
    is_abnormal = code in ("Z00.01", "Z00.121") or _found_something(sheet, said)
    if age is not None and age >= _ADULT_YEARS and sheet.find(_OF_A_CHILD, *said):
        age = None  # It is the parent's.
    if not age and sheet.find(r"\w+ months? (?:old )?(?:well|wcc|check\w*|visit)", *said):
        age = 1
    if age is None and sheet.find(_CHILDS_AGE, *said):
        age = 1
    if age is not None and age < _FIRST_MONTH:
        # The word "newborn" reads as an age of 0, and gives no days.
        if age or not code.startswith("Z00.11"):
            return "Z00.110" if age < _FIRST_WEEK else "Z00.111"
    elif age is not None or not code.startswith("Z00.11"):
        is_child = code.startswith("Z00.1") if age is None else age < _ADULT_YEARS
        return (("Z00.129", "Z00.121") if is_child else ("Z00.00", "Z00.01"))[is_abnormal]
    return code


def _found_something(sheet: Worksheet, said: list[Mention]) -> bool:
    """A known disease that is stable is no finding."""
    if sheet.find(_ABNORMAL, *said, *sheet.neighbours(said[0], 0, 3)):
        return True
    findings = (m for s in sheet.accepted(_FINDINGS) for m in s.current)
    return bool(sheet.find(_FOUND, *findings, reach=6))


@rule(Step.SHARPEN)
def gynecological_examination(sheet: Worksheet) -> None:
    if not (exams := sheet.accepted(_GYNECOLOGICAL)):
        return
    for general in sheet.accepted(_GENERAL):
        if all(sheet.find(r"gyn\w*|woman exam\w*|pelvic", m, reach=1) for m in general.mentions):
            sheet.overrule(general, "The examination is a gynecological one.")
    if _found_something(sheet, exams[0].mentions):
        merge(sheet, exams, "Z01.411", "The examination found something abnormal.")


@rule(Step.PRUNE)
def screening_must_be_stated(sheet: Worksheet) -> None:
    for exam in sheet.accepted(_GENERAL):
        if all(sheet.find(_FOR_A_DISEASE, m, reach=3) for m in exam.mentions):
            sheet.overrule(exam, "The visit is for a known disease.")
    for screening in sheet.accepted(_SCREENING):
        if not sheet.find(_CALLED_SCREENING, screening, any_status=True):
            sheet.overrule(screening, "A test is diagnostic unless the note calls it screening.")
