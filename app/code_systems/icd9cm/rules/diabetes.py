"""Diabetes: its complications, its type and control, and long-term insulin."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.code_systems.icd9cm.completion import DIABETES
from notecoder.coding.conventions.worksheet import Worksheet

_PRIMARY = CodeSet("250")
# The fourth digit, the complication as the note may name it, and its manifestation code.
_COMPLICATIONS = [
    ("4", r"nephropathy", "583.81"),
    ("4", r"(?:chronic kidney|end stage renal) disease", ""),
    ("5", r"retinopathy", "362.01"),
    ("6", r"(?:poly)?neuropathy", "357.2"),
    ("6", r"gastroparesis", "536.3"),
    ("7", r"peripheral (?:vascular|arterial) disease|angiopathy", "443.81"),
    ("7", r"gangrene", "785.4"),
    ("8", r"ulcer|hypoglycemia", ""),
]
_UNATTRIBUTED = {
    "357.2": CodeSet("355.9 356.9"),
    "443.81": CodeSet("443.9"),
    "362.01": CodeSet("362.10"),
}
_RETINOPATHIES = CodeSet("362.0")
_DIABETES_WITH = r"(?:diabetic|diabetes (?:\w+ ){0,4}(?:with|complicated by))"
_CAUSED_BY = r"(?:due to|secondary to|from|caused by)"
_ROUTINE_INSULIN = (
    r"(?<!started )(?:on|takes|uses|home|nightly|basal) insulin(?! drip| infusion| sliding)"
    r"|insulin (?:dependent|requiring)|lantus|levemir|glargine|detemir"
)


def diabetic_complications(sheet: Worksheet) -> None:
    diabetes = sheet.accepted(_PRIMARY)
    if not diabetes:
        return
    rule = "A complication that the note attributes to diabetes is coded with it."
    for digit, words, manifestation in _COMPLICATIONS:
        mention = sheet.find(
            rf"{_DIABETES_WITH} (?:\w+ ){{0,2}}(?:{words})"
            rf"|(?:{words}) (?:\w+ ){{0,2}}{_CAUSED_BY} (?:\w+ ){{0,4}}diabetes"
        )
        if mention is None:
            continue
        sheet.add(f"250.{digit}0", diabetes[0].score, [mention], rule)
        if manifestation and not (digit == "5" and sheet.accepted(_RETINOPATHIES)):
            sheet.add(manifestation, diabetes[0].score, [mention], rule)
        for unattributed in sheet.accepted(_UNATTRIBUTED.get(manifestation, ())):
            sheet.put_aside(unattributed, "combined")


def diabetes_type_and_control(sheet: Worksheet) -> None:
    """No stated type means type 2, even on insulin. "Uncontrolled" must be written."""
    forms = sheet.listed(DIABETES)
    if not forms:
        return
    type_1 = sheet.find(r"(?:type 1|juvenile) (?:\w+ ){0,2}diabet\w+|diabet\w+ (?:\w+ )?type 1")
    uncontrolled = sheet.find(
        r"(?:uncontrolled|out of control) (?:(?!and|hypertension)\w+ ){0,3}diabet\w+"
        r"|diabet\w+ (?:(?!and|hypertension)\w+ ){0,4}"
        r"(?:uncontrolled(?! hypertension)|out of control)"
    )
    for form in forms:
        # Ketoacidosis is uncontrolled by definition, and type 1 unless the note says otherwise.
        acidotic = form.code.startswith("250.1")
        is_type_1 = bool(type_1) or (acidotic and not sheet.find("type 2"))
        out_of_control = bool(uncontrolled) or acidotic
        digit = is_type_1 + 2 * out_of_control if form.code in _PRIMARY else int(out_of_control)
        rule = form.rule or "The fifth digit gives the diabetes's type and control."
        sheet.recode(form, f"{form.code[:-1]}{digit}", rule)


def long_term_insulin(sheet: Worksheet) -> None:
    diabetes = [form for form in sheet.accepted(DIABETES) if form.code[-1] in "02"]
    if diabetes and (mention := sheet.find(_ROUTINE_INSULIN)):
        sheet.add(
            "V58.67", diabetes[0].score * 0.8, [mention], "Routine insulin in type 2 is coded."
        )
