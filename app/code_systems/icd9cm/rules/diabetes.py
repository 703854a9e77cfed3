"""Diabetes: its complications, its type and control, and long-term insulin."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd9cm.completion import DIABETES
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import NEGATED, UNCERTAIN

_PRIMARY = CodeSet("250")
# A complication as the note may name it: the fourth digit, its manifestation code if it has one,
# and the codes that it takes when nothing is blamed.
_COMPLICATIONS = {
    r"nephropathy": ("4", "583.81", ""),
    r"(?:chronic kidney|end stage renal) disease": ("4", "", ""),
    r"retinopathy": ("5", "362.01", "362.10"),
    r"(?:poly)?neuropathy": ("6", "357.2", "355.9 356.9"),
    r"gastroparesis": ("6", "536.3", ""),
    r"peripheral (?:vascular|arterial) disease|angiopathy": ("7", "443.81", "443.9"),
    r"gangrene": ("7", "785.4", ""),
    r"charcot": ("6", "713.5", ""),
    r"osteomyelitis": ("8", "731.8", ""),
    r"ulcers?|hypoglycemia": ("8", "", "251.2"),
}
_AFFECTED = CodeSet("251.2 355-357 362 443 536.3 583 585 707.1 713.5 730 785.4")
_RETINOPATHIES = CodeSet("362.0")
_DIABETES_WITH = r"(?:diabetic|diabetes (?:\w+ ){0,4}(?:with|complicated by)) (?:\w+ ){0,2}"
_ANY_LINK = (
    r"diabetic|with|w|in|(?:due|secondary|related) to|from|caus\w+|complicat\w+|c/b|2 2|associated"
)
_TYPE_1 = r"(?:type 1|juvenile) (?:\w+ ){0,2}diabet\w+|diabet\w+ (?:\w+ )?type 1"
_UNCONTROLLED = (
    r"(?:uncontrolled|out of control) (?:(?!and|hypertension)\w+ ){0,3}diabet\w+"
    r"|diabet\w+ (?:(?!and|hypertension)\w+ ){0,5}(?:uncontrolled(?! hypertension)|out of control)"
)
_ROUTINE_INSULIN = (
    r"(?<!started )(?:on|takes|uses|home|nightly|basal) insulin(?! drip| infusion| sliding)"
    r"|insulin (?:dependent|requiring)|lantus|levemir|glargine|detemir"
)


@rule(Step.SHARPEN)
def complication_must_be_attributed(sheet: Worksheet) -> None:
    """Standing beside the diabetes in a list does not make a condition its complication."""
    for words, (digit, manifestation, unattributed) in _COMPLICATIONS.items():
        for form in sheet.accepted({f"250.{digit}0"}):
            if not sheet.find(words, form, reach=0) or sheet.find(_ANY_LINK, form):
                continue
            why = "The note does not attribute this to the diabetes."
            sheet.replace([form], "250.00", why)
            for other in sheet.accepted({manifestation}) if unattributed else []:
                sheet.replace([other], unattributed.split()[-1], why)


@rule(Step.LINK)
def diabetic_complications(sheet: Worksheet) -> None:
    if not sheet.accepted(_PRIMARY):
        return
    forms = sheet.matched(_PRIMARY)
    blamed = [s for s in sheet.named(_AFFECTED) if _is_blamed(sheet, s)]
    why = "A complication that the note attributes to diabetes is coded with it."
    diabetes = sheet.accepted(_PRIMARY)[:1]
    for words, (digit, manifestation, unattributed) in _COMPLICATIONS.items():
        mention = sheet.find(f"{_DIABETES_WITH}(?:{words})", *forms)
        mention = mention or sheet.find(words, *blamed, reach=0)
        if not mention or mention.flags & UNCERTAIN:
            continue
        sheet.derive(f"250.{digit}0", diabetes, [mention], why)
        if not (digit == "5" and sheet.accepted(_RETINOPATHIES)):
            sheet.derive(manifestation, diabetes, [mention], why)
        for plain in sheet.accepted(code_set(unattributed)):
            sheet.put_aside(plain, "combined")


def _is_blamed(sheet: Worksheet, condition: Suggestion) -> bool:
    cause = sheet.find_cause(r"diabet\w+", condition)
    return cause is not None and not cause.flags & (NEGATED | UNCERTAIN)


@rule(Step.COMPLETE)
def diabetes_type_and_control(sheet: Worksheet) -> None:
    """No stated type means type 2, even on insulin. "Uncontrolled" must be written."""
    forms = sheet.listed(DIABETES)
    type_1, uncontrolled = sheet.find(_TYPE_1, *forms), sheet.find(_UNCONTROLLED, *forms)
    for form in forms:
        # Ketoacidosis is uncontrolled by definition, and type 1 unless the note says otherwise.
        acidotic = form.code.startswith("250.1")
        is_type_1 = bool(type_1) or (acidotic and not sheet.find("type 2", *forms))
        out_of_control = bool(uncontrolled) or acidotic
        digit = is_type_1 + 2 * out_of_control if form.code in _PRIMARY else int(out_of_control)
        why = form.rule or "The fifth digit gives the diabetes's type and control."
        sheet.replace([form], f"{form.code[:-1]}{digit}", why)


@rule(Step.COMPLETE)
def long_term_insulin(sheet: Worksheet) -> None:
    diabetes = [form for form in sheet.accepted(DIABETES) if form.code[-1] in "02"][:1]
    if diabetes and (said := sheet.find(_ROUTINE_INSULIN, *diabetes, *sheet.matched({"V58.67"}))):
        sheet.derive("V58.67", diabetes, [said], "Routine insulin in type 2 is coded.")
