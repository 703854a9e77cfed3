"""The sibling that a stated acuity, severity, stage, side or other detail selects."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.code_systems.icd9cm.notation import category
from notecoder.code_systems.icd9cm.rules.tables import by_codes, read_table
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_TABLE = read_table("detail")
_BY_ATTRIBUTE = by_codes(_TABLE["by_attribute"])
_BY_WORDING = [(CodeSet(row["codes"]), row["words"], row["digits"]) for row in _TABLE["by_wording"]]
_FRACTURES = CodeSet("800-829")
_PATHOLOGICAL = by_codes(
    {"812": "733.11", "813": "733.12", "805": "733.13", "820": "733.14", "821": "733.15"}
)
_BONE_DISEASE = r"osteoporosis|metasta\w+|cancer|myeloma|tumor"
_LIMB_WOUNDS = CodeSet("880-884 890-894")
_WOUND_DIGITS = {
    r"tendon involvement|involving (?:\w+ ){0,2}tendons?": "2",
    r"foreign body|infected|retained \w+": "1",
}
_WORDING_REACH = 8
_WHY = "The note states the detail that selects this code."
# Where mentions differ, the graver state is the one to code.
_GRAVEST_FIRST = """acute_on_chronic acute chronic severe moderate mild stage5 stage4 stage3 stage2
stage1 bilateral""".split()
# A condition, and the second code that gives its stage.
_STAGES = by_codes(
    {
        "707.0": {f"stage{n}": f"707.2{n}" for n in range(1, 5)},
        "365.1-365.6": {"mild": "365.71", "moderate": "365.72", "severe": "365.73"},
    }
)
_ULCER_SITES, _ULCER_STAGES = CodeSet("707.0"), CodeSet("707.2")


def _stated(mentions: list[Mention]) -> list[str]:
    attributes = [mention.attributes for mention in mentions]
    said = {value for a in attributes for value in (a.acuity, a.severity, a.stage, a.side)}
    return [value for value in _GRAVEST_FIRST if value in said]


def _forms(sheet: Worksheet, codes: CodeSet) -> list[Suggestion]:
    """The ranker may have spread one condition's chance over several of them."""
    forms = sheet.matched(codes)
    return forms if sum(form.score for form in forms) >= sheet.threshold else []


@rule(Step.SHARPEN)
def stated_attribute(sheet: Worksheet) -> None:
    for codes, choices in _BY_ATTRIBUTE:
        if forms := _forms(sheet, codes):
            stated = _stated(forms[0].current or forms[0].mentions)
            if "acute" in stated and "chronic" in stated:
                continue  # They may be two phases, or one.
            code = next((choices[value] for value in stated if value in choices), None)
            if code and (code != forms[0].code or not sheet.recommends(forms[0])):
                sheet.replace(forms, code, _WHY)


@rule(Step.SHARPEN)
def stated_wording(sheet: Worksheet) -> None:
    for codes, words, digits in _BY_WORDING:
        for form in sheet.accepted(codes):
            if form.code[-1] in digits and sheet.find(words, form, reach=_WORDING_REACH):
                sheet.replace([form], form.code[:-1] + digits[form.code[-1]], _WHY)


@rule(Step.SHARPEN)
def open_fracture(sheet: Worksheet) -> None:
    labels = sheet.labels
    for fracture in sheet.accepted(_FRACTURES):
        if sheet.find(r"compound|open(?! reduction| treatment| repair| wound)", fracture, reach=2):
            title = labels.titles[labels.index[fracture.code]].lower().replace("closed", "open")
            for twin in labels.billable_under(labels.index[category(fracture.code)]):
                if labels.titles[twin].lower() == title:
                    sheet.replace([fracture], labels.codes[twin], "The fracture is called open.")


@rule(Step.SHARPEN)
def pathological_fracture(sheet: Worksheet) -> None:
    for fractures, code in _PATHOLOGICAL:
        for fracture in sheet.accepted(fractures):
            is_called_so = sheet.find("pathologic(?:al)?", fracture, reach=2)
            if is_called_so or sheet.find_cause(_BONE_DISEASE, fracture):
                sheet.replace([fracture], code, "A fracture that disease caused is not an injury.")


@rule(Step.SHARPEN)
def depth_of_wound(sheet: Worksheet) -> None:
    for wound in sheet.accepted(_LIMB_WOUNDS):
        for words, digit in _WOUND_DIGITS.items():
            if wound.code[4] == "0" and sheet.find(words, wound, reach=6):
                sheet.replace([wound], f"{wound.code[:4]}{digit}{wound.code[5:]}", _WHY)
                break


@rule(Step.ACCOMPANY)
def second_code_for_stage(sheet: Worksheet) -> None:
    for conditions, stages in _STAGES:
        for condition in sheet.accepted(conditions):
            why = f"{condition.code} takes a second code for its stage."
            for code in [stages[s] for s in _stated(condition.mentions) if s in stages][:1]:
                sheet.derive(code, [condition], condition.mentions, why)
    for ulcer in sheet.accepted(_ULCER_SITES)[:1]:
        if not sheet.accepted(_ULCER_STAGES):
            why = "A pressure ulcer takes a code for its stage, even an unstated one."
            sheet.derive("707.20", [ulcer], ulcer.mentions, why)
