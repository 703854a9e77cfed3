"""Diabetes: its type, and the complications that the index assumes are its own."""

from typing import NamedTuple

from notecoder.code_systems.icd10cm.code_sets import DIABETES, CodeSet, code_set
from notecoder.code_systems.icd10cm.rules.tables import read_table
from notecoder.coding.conventions.forms import forms_of, places, qualifiers, settle
from notecoder.coding.conventions.nearby import said_nearby
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_UNTYPED = "E11"
_DIABETES = r"diabet\w+"
_TYPES = {
    "E09": rf"(?:\w*steroid|\w*corticoid|prednisone|drug|medication) induced {_DIABETES}"
    rf"|steroid {_DIABETES}|{_DIABETES} (?:mellitus )?"
    r"(?:due|secondary) to (?:\w+ )?(?:\w*steroids?|prednisone)",
    "E08": rf"(?:fibrosis related|pancreatogenic|type 3c) {_DIABETES}|{_DIABETES} (?:mellitus )?"
    r"(?:due|secondary) to (?:\w+ )?(?:pancreatitis|cystic fibrosis|cushing\w*|hemochromatosis)",
    "E13": rf"(?:post ?pancreatectomy|latent autoimmune|monogenic) {_DIABETES}|lada|mody"
    rf"|{_DIABETES} (?:mellitus )?(?:after|following|due to) (?:\w+ ){{0,2}}pancreatectomy",
    "E10": rf"(?:type (?:1|one)|juvenile) (?:\w+ ){{0,2}}{_DIABETES}"
    rf"|{_DIABETES} (?:\w+ )?type (?:1|one)|diabetes mellitus 1(?! (?:year|month|tab)\w*)",
    "E11": rf"(?:type (?:2|two)|adult onset) (?:\w+ ){{0,2}}{_DIABETES}"
    rf"|{_DIABETES} (?:\w+ )?type 2",
}


class _Complication(NamedTuple):
    ending: str
    words: str
    beside: CodeSet  # Its own codes, which stay.
    within: CodeSet  # Those that the diabetes code takes in.


_COMPLICATIONS = [
    _Complication(
        ending, row["words"], CodeSet(row.get("beside", "")), CodeSet(row.get("within", ""))
    )
    for ending, row in read_table("diabetes")["complications"].items()
]
_GIVES_WAY = read_table("diabetes")["gives_way"]
_WITH = r"(?:diabetic|diabetes (?:\w+ ){0,4}(?:with|w|complicated by)) (?:\w+ ){0,2}"
_REMOVED = r"cataract (?:surgery|extraction|removal)"
_TESTED = r"screen\w*|normal|negative|none|absent|(?:exam\w*|test\w*|check\w*|monitor\w*|risk) for"
_LOOKED_FOR = CodeSet("E10.2-E10.6 E11.2-E11.6 G62.9 H35.00 N28.9")
_A_CHECK = (
    r"(?:exam\w*|test\w*|screen\w*|check\w*) for (?:diabetic |peripheral )?\w+pathy"
    r"|(?:\w+pathy|diabetic (?:eye|foot|retinal|kidney)) (?:screen\w*|exam\w*|check)"
    r"(?! (?:show|reveal|confirm|positive|abnormal))"
)
_FROM_IT = r"(?:\w+ ){0,2}(?<!not )(?:from|(?:due|secondary) to) (?:\w+ ){0,3}diabetes"
_OTHER_CAUSES = (
    r"chemo\w+|\w*platin|\w*taxel|vincristine|alcohol\w*|b12|\w*steroids?|prednisone|dexamethasone"
    r"|trauma\w*|radiation|pressure|venous|stasis|polycystic|lupus|glomerul\w+|iga|lithium"
    r"|opioids?"
)
_NOT_FROM_IT = (
    r"(?:not (?:\w+ )?(?:due|related|secondary|caused|attributed)|unrelated|rather than|not)"
    r" (?:(?:to|by|from|his|her|the) ){0,2}diabet\w+|nondiabetic"
)
_POOR_CONTROL = (
    r"(?:poorly|inadequately|suboptimally|not well) controlled|out of control"
    r"|(?:poor|inadequate) (?:\w+ )?control"
)
_HIGH_SUGAR = rf"hyperglycemi\w+|uncontrolled|{_POOR_CONTROL}|high|elevated|(?:above|not at) goal"
_ANOTHERS_CONTROL = rf"(?:hypertension|asthma|pain) (?:is )?(?:{_POOR_CONTROL})"
_RETINOPATHIES = CodeSet(
    " ".join(f"E{n:02}.31-E{n:02}.34 E{n:02}.351 E{n:02}.359" for n in (8, 9, 10, 11, 13))
)
_GRADES = {
    r"(?<!non )proliferative|pdr": "5",
    r"severe (?:non ?proliferative|npdr)": "4",
    r"moderate (?:non ?proliferative|npdr)": "3",
    r"non ?proliferative|npdr": "2",
}
_WHY = "The index assumes that diabetes is the cause of this, unless the note names another."


@rule(Step.ADMIT)
def complication_only_looked_for(sheet: Worksheet) -> None:
    why = "The note only says that this was looked for."
    for form in sheet.accepted(_LOOKED_FOR):
        found = (sheet.search(_A_CHECK, m, reach=3, any_status=True) for m in form.mentions)
        if all(any(m.overlaps(c) for _, c in f) for m, f in zip(form.mentions, found, strict=True)):
            if form.code in DIABETES:
                sheet.replace([form], f"{form.code[:3]}.9", why)
            else:
                sheet.overrule(form, why)


@rule(Step.SHARPEN)
def type_of_diabetes(sheet: Worksheet) -> None:
    """No stated type means type 2, even on insulin."""
    forms = forms_of(sheet, DIABETES)
    about = forms + sheet.named(DIABETES) if forms else []
    counts = {code: len(list(sheet.search(words, *about))) for code, words in _TYPES.items()}
    stated = max(counts, key=counts.__getitem__) if any(counts.values()) else _UNTYPED
    if not any(counts.values()) and any(said_nearby(sheet, "type 1", places(forms), DIABETES)):
        stated = "E10"
    for form in forms:
        if form.code[:3] != stated:
            why = "All of a patient's diabetes codes are of one type, which is 2 unless stated."
            sheet.replace([form], stated + form.code[3:], why)


@rule(Step.LINK)
def diabetic_complications(sheet: Worksheet) -> None:
    forms = forms_of(sheet, DIABETES)
    if not forms:
        return
    kind, mentions = forms[0].code[:3], places(forms + sheet.named(DIABETES))
    for complication in _COMPLICATIONS:
        code = f"{kind}.{complication.ending}"
        held = sheet.accepted(code_set(code[:5] if code in _RETINOPATHIES else code))
        held = [s for s in held if s.code == code or s.code in _RETINOPATHIES]
        within = [s for s in sheet.named(complication.within) if s.current or sheet.recommends(s)]
        within = [s for s in within if not sheet.find(_REMOVED, s, reach=2)]
        within = [s for s in within if not _is_only_tested(sheet, s)]
        conditions = sheet.accepted(complication.beside) + within
        # The steroid behind the hyperglycemia is the one behind the diabetes.
        if code != "E09.65" and _has_other_cause(sheet, conditions, complication.words):
            for mistaken in held:
                sheet.replace([mistaken], f"{kind}.9", "The note gives this another cause.")
            continue
        said = [m for s in conditions for m in s.mentions if _is_named_so(sheet, complication, s)]
        linked = f"{_WITH}(?:{complication.words})|(?:{complication.words}) {_FROM_IT}"
        said += [m for _, m in sheet.search(linked, *mentions)]
        if said and not held:
            sheet.derive(code, [forms], said, _WHY)
        for form in sheet.accepted({code}) if not conditions else []:
            for part in sheet.named_with(form, complication.beside)[:1]:
                why = f"{code} takes a second code for the complication."
                sheet.derive(part.code, [form], part.mentions, why)
        for part in filter(sheet.recommends, within if said or held else []):
            sheet.put_aside(part, "combined")
    for form in sheet.accepted({f"{kind}.65"}):
        is_anothers = all(sheet.find(_ANOTHERS_CONTROL, m, reach=0) for m in form.mentions)
        if is_anothers or not sheet.find(_HIGH_SUGAR, form, *mentions):
            sheet.replace([form], f"{kind}.9", "The note does not say that the sugar is high.")
            return
    if said_so := next(qualifiers(sheet, _POOR_CONTROL, mentions, DIABETES, 3), None):
        why = "Poorly controlled diabetes is indexed to hyperglycemia."
        sheet.derive(f"{kind}.65", [forms], [said_so[1]], why)


def _is_only_tested(sheet: Worksheet, condition: Suggestion) -> bool:
    tests = (sheet.find(_TESTED, m, reach=3, any_status=True) for m in condition.mentions)
    return not sheet.recommends(condition) and all(tests)


def _is_named_so(sheet: Worksheet, complication: _Complication, condition: Suggestion) -> bool:
    return condition.code in complication.beside or bool(
        sheet.find(complication.words, condition, reach=1)
    )


def _has_other_cause(sheet: Worksheet, conditions: list[Suggestion], words: str) -> bool:
    if sheet.find(_NOT_FROM_IT, *conditions, reach=12, any_status=True):
        return True
    called = rf"(?:{_OTHER_CAUSES}) (?:induced |related )?(?:{words}|ulcers?)"
    return any(
        (sheet.find_cause(_OTHER_CAUSES, s) or sheet.find(called, s, reach=3))
        and not sheet.find_cause(_DIABETES, s)
        for s in conditions
    )


@rule(Step.ACCOMPANY)
def grade_of_retinopathy(sheet: Worksheet) -> None:
    if not (forms := forms_of(sheet, _RETINOPATHIES)):
        return
    grade = next((g for words, g in _GRADES.items() if sheet.find(words, *forms, reach=6)), "1")
    edema = "1" if sheet.find("macular edema|dme|csme", *forms) else "9"
    code = f"{forms[0].code[:3]}.3{grade}{edema}"
    if grade != "1":
        code = sheet.labels.twins(f"{code}9")[0]
    settle(sheet, forms, [code], "Retinopathy takes one code for its grade and macular edema.")
    for part in sheet.accepted({"H35.81"}) if edema == "1" else []:
        sheet.put_aside(part, "combined")


@rule(Step.PRUNE)
def vaguer_diabetes_codes(sheet: Worksheet) -> None:
    for form in sheet.accepted(DIABETES):
        fuller = tuple(_GIVES_WAY.get(form.code[4:], "").split())
        if better := [s for s in sheet.accepted(DIABETES) if s.code[4:].startswith(fuller)]:
            sheet.overrule(form, f"{better[0].code} says more.")
