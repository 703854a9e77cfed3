"""Procedures: which are not coded, and which call for a second code."""

from notecoder.code_systems.icd9cm.code_sets import STATUSES, CodeSet, code_set
from notecoder.code_systems.icd9cm.rules.tables import code_pairs
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

# Procedures that are only the way into another, or a part of it.
_APPROACHES = code_pairs(
    {
        "54.11 54.19 54.21": """17.1-17.3 41.5 43.5-44.0 44.3-44.9 45.6-45.8 46 47 50.2-50.4 51.2
            52.5-52.7 53 54.5 55.4 55.5 65.2-65.8 66 68.3-68.9""",
        "34.02 34.21": "32 34.5 34.6 35 36",
        "80.21": "80.81 81.82 81.83 83.63",
        "80.26": "80.6 80.76 80.86 81.42-81.47",
        "03.09": "80.51",
        "01.24": "01.3-01.5 39.51",
        "57.32": "56.0 57.33 57.49 60.2",
        "45.13": "42.33 43.41 44.43 45.16",
        "45.23": "45.25 45.42",
        "51.23": "51.22",
        "47.01": "47.09",
    }
)
# A laparoscopic operation, and its open form.
_CONVERTED = {
    "51.23": "51.22", "47.01": "47.09", "17.33": "45.73", "17.35": "45.75", "17.36": "45.76",
    "54.51": "54.59", "68.41": "68.49",
}  # fmt: skip
# A procedure named without its site: the codes that its words match, the diagnoses that give the
# site, and its code there.
_SITELESS = {
    r"(?:mechanical|endovascular|aspiration) thrombectomy": ("38.0 39.7", "433 434", "39.74"),
    r"band(?:ing|ed| ligation)": ("42.33 44.95 49.45", "456.0-456.2", "42.33"),
}
_PROCEDURES = CodeSet("00-99")
# "Status post" here is likely to mean this stay.
_THIS_STAY = [SECTION[s] for s in ("procedures", "discharge_diagnoses", "hospital_course")]
# Ovaries are often removed with the uterus, but only the note can say so.
_NEVER_ASSUMED = {"65.61", "65.63"}
_LEAST_EXACTNESS, _SURE = 0.8, 0.6
_DONE = r"underwent|performed|received|was (?:done|placed|given)"
_LONGEST_STAY_WEEKS = 8


@rule(Step.SHARPEN)
def earlier_procedures(sheet: Worksheet) -> None:
    """Those of an earlier stay, and those that only name a device or a stoma that is in place."""
    statuses = {word for s in sheet.accepted(STATUSES) for m in s.mentions for word in m.words}
    for procedure in sheet.listed(_PROCEDURES):
        mentions = procedure.mentions
        if mentions[0].exactness < _LEAST_EXACTNESS:
            continue
        is_status = procedure.score < _SURE and all(statuses.issuperset(m.words) for m in mentions)
        if all(_was_earlier(sheet, mention) for mention in mentions) or (
            is_status and not sheet.find(_DONE, procedure, reach=2)
        ):
            sheet.put_aside(procedure, "historical")


def _was_earlier(sheet: Worksheet, mention: Mention) -> bool:
    is_listed = mention.is_past and mention.section not in _THIS_STAY
    return is_listed or (sheet.weeks_since(mention) or 0) > _LONGEST_STAY_WEEKS


@rule(Step.SHARPEN)
def converted_to_open(sheet: Worksheet) -> None:
    for begun in sheet.accepted(_CONVERTED) if sheet.accepted({"V64.41"}) else []:
        why = "An operation converted to open is coded as open."
        sheet.replace([begun], _CONVERTED[begun.code], why)


@rule(Step.SHARPEN)
def site_from_diagnosis(sheet: Worksheet) -> None:
    for words, (siteless, diagnoses, code) in _SITELESS.items():
        forms, reasons = sheet.matched(code_set(siteless)), sheet.accepted(code_set(diagnoses))
        if reasons and (said := sheet.find(words, *forms, reach=1)) and not said.is_past:
            why = f"{reasons[0].code} says where this was done."
            sheet.derive(code, reasons[:1], [said], why)
            for form in forms:
                if form.code != code and sheet.recommends(form):
                    sheet.overrule(form, why)


@rule(Step.PRUNE)
def approach_is_not_coded(sheet: Worksheet) -> None:
    for approaches, operations in _APPROACHES:
        for approach in sheet.accepted(approaches):
            if operation := sheet.accepted(operations):
                sheet.overrule(approach, f"It is part of {operation[0].code}, and not coded apart.")


@rule(Step.LINK)
def code_also(sheet: Worksheet) -> None:
    """Counts of vessels or vertebrae are not read from the note, so the usual code is given."""
    for procedure in sheet.accepted(sheet.tables.code_also):
        for code in sorted(sheet.tables.code_also[procedure.code].keys() - _NEVER_ASSUMED):
            if not sheet.accepted(code_set("00.40-00.43" if code == "00.40" else code[:-1])):
                why = f'{procedure.code} has a "code also" note, and most often takes this code.'
                sheet.derive(code, [procedure], procedure.mentions, why)
