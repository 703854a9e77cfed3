"""Coronary disease with angina, and infarction: its type, its site and its four weeks."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import first_called, forms_of, places, settle
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.old_events import is_older, is_within
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_INFARCTIONS, _USUAL_TYPES = CodeSet("I21"), CodeSet("I21.0-I21.4 I21.9 I21.A1")
_ACUTE_WEEKS = 4
_TYPE_2 = (
    r"type 2 (?:(?:non)?st elevation )?myocardial|(?:infarction|injury) type 2(?! diabet)"
    r"|infarction (?:\w+ )?(?:due to|from|secondary to) (?:\w+ )?(?:demand|supply)"
)
_ST_ELEVATION = (
    r"(?<!non )st (?:segment )?elevation (?:\w+ ){0,2}(?:myocardial|infarction)|transmural"
)
_NO_ST_ELEVATION = r"non ?st (?:segment )?elevation|subendocardial|nontransmural|non ?q wave"
_WALLS = {
    r"anterior(?! descending)|antero ?(?:septal|lateral|apical)": "I21.09",
    r"inferior|infero ?(?:lateral|posterior)": "I21.19",
    r"lateral|posterior(?! descending)|postero ?(?:lateral|basal)|septal": "I21.29",
}
_ARTERIES = {
    "left main": "I21.01",
    "left anterior descending": "I21.02",
    "right coronary": "I21.11",
    "circumflex": "I21.21",
}
_CULPRIT = r"culprit|occlu\w+|thromb\w+|involving|due to|infarction of"
_OWN = CodeSet("I20-I25")
_NATIVE, _ANGINA = CodeSet("I25.1"), CodeSet("I20.0-I20.2 I20.89 I20.9")
_KINDS_OF_ANGINA = {
    r"(?:unstable|crescendo|accelerat\w+|preinfarction) angina": "I25.110",
    r"(?:vasospastic|prinzmetal|variant) angina": "I25.111",
    r"refractory angina": "I25.112",
    r"(?:stable|exertional|effort) angina|anginal? equivalent": "I25.118",
    r"angina": "I25.119",
}
_OTHER_CAUSES = r"anemia|aortic stenosis|cocaine|tachy\w+|hypertrophic|microvascular"


@rule(Step.ADMIT)
def age_of_infarction(sheet: Worksheet) -> None:
    for old in sheet.accepted({"I25.2"}):
        if is_within(sheet, old, _ACUTE_WEEKS):
            sheet.replace([old], "I21.9", "An infarction is still I21 for four weeks.")
    for infarction in sheet.accepted(_INFARCTIONS):
        if all(is_older(sheet, m, _ACUTE_WEEKS, "I25.2") for m in infarction.mentions):
            sheet.replace([infarction], "I25.2", "An infarction over four weeks old is I25.2.")


@rule(Step.SHARPEN)
def type_of_infarction(sheet: Worksheet) -> None:
    forms = forms_of(sheet, _USUAL_TYPES)
    mentions = places(forms)
    if sheet.find(_TYPE_2, *mentions, reach=6):
        settle(sheet, forms, ["I21.A1"], "A type 2 infarction has one code, whatever the tracing.")
        for ischemia in sheet.accepted({"I24.89"}):
            sheet.put_aside(ischemia, "combined")
    elif sheet.find(_ST_ELEVATION, *mentions, reach=3):
        why = "An ST elevation infarction is coded by its artery, or else by its wall."
        settle(sheet, forms, [_site(sheet, mentions) or "I21.3"], why)
    elif sheet.find(_NO_ST_ELEVATION, *mentions, reach=3):
        settle(sheet, forms, ["I21.4"], "Without ST elevation, the site makes no difference.")


def _site(sheet: Worksheet, mentions: list[Mention]) -> str | None:
    wall = first_called(sheet, _WALLS, mentions, _OWN)
    for words, artery in _ARTERIES.items():
        said = sheet.find(words, *mentions, reach=12)
        if said and sheet.find(_CULPRIT, said, reach=5):
            return artery
    ranked = [s.code for s in sheet.accepted(set(_ARTERIES.values()))]
    return next((code for code in ranked if not wall or code[:5] == wall[:5]), wall)


@rule(Step.LINK)
def coronary_disease_with_angina(sheet: Worksheet) -> None:
    """The link is assumed. An infarction takes in the angina that led up to it."""
    forms = forms_of(sheet, _NATIVE)
    if not forms:
        return
    anginas = [s for s in sheet.named(_ANGINA) if s.current or sheet.recommends(s)]
    code = "I25.10"
    if any(sheet.find_cause(_OTHER_CAUSES, angina) for angina in anginas):
        anginas = []
    elif not sheet.accepted(_INFARCTIONS):
        for words, combined in _KINDS_OF_ANGINA.items():
            if any(not m.is_past for _, m in sheet.search(words, *forms, *anginas)):
                code = combined
                break
        else:
            return
    settle(sheet, forms, [code], "Angina is assumed to come from the coronary disease.")
    for angina in filter(sheet.recommends, anginas):
        sheet.put_aside(angina, "combined")
