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
_IN_ANY_VESSEL = CodeSet("I25.1 I25.70-I25.72 I25.810")
_IN_GRAFT = (
    r"(?:disease|atherosclerosis|stenosis) (?:of|in|involving) (?:(?!status|native|with)\w+ ){0,5}"
    r"(?:grafts?|svg)|(?:graft|svg) (?:disease|atherosclerosis)"
)
_GRAFTS = {"vein|saphenous|svg": "1", "mammary|lima|radial|arterial": "2"}
_TYPE_1, _TYPE_1_OR_OLD = CodeSet("I21.0-I21.4 I21.9"), CodeSet("I21 I22 I25.2")
_AN_INFARCTION = (
    r"(?:(?:anter|infer|later|poster)\w+ (?:wall )?)?"
    r"(?:(?:non)?st elevation )?myocardial infarction"
)
_DAYS_AGO = (
    r"(?:(?:[2-9]|1\d|2[0-8]|two|three|four|five|six|seven|eight|nine|ten|twelve) days"
    r"|(?:[1-3]|a|one|two|three) weeks?)"
)
_LATELY = (
    rf"{_AN_INFARCTION} (?:\w+ ){{0,2}}(?:{_DAYS_AGO} (?:ago|earlier|prior)|last week)"
    rf"|{_DAYS_AGO} (?:after|following|out from) (?:\w+ ){{0,2}}?{_AN_INFARCTION}"
)
_SUBSEQUENT = {"I21.09": "I22.0", "I21.19": "I22.1", "I21.4": "I22.2", "I21.29": "I22.8"}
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
    for after in (n for m in mentions[:2] for n in sheet.neighbours(m, 0, 2)):
        named = [code for words, code in _ARTERIES.items() if sheet.find(words, after)]
        if len(named) == 1 and sheet.find("culprit", after):
            return named[0]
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


@rule(Step.LINK)
def disease_of_graft(sheet: Worksheet) -> None:
    """A bypass in the past is not enough: the note must place the disease in the graft."""
    forms = sheet.accepted(_IN_ANY_VESSEL)
    if not (said := sheet.find(_IN_GRAFT, *forms)):
        return
    anginas = sheet.accepted(_ANGINA)
    kinds = (c[-1] for words, c in _KINDS_OF_ANGINA.items() if sheet.find(words, *forms, *anginas))
    vessel = next((n for words, n in _GRAFTS.items() if sheet.find(words, said, reach=3)), "0")
    code = f"I25.7{vessel}{ending}" if (ending := next(kinds, "")) else "I25.810"
    if not sheet.accepted(_INFARCTIONS):
        has_native = sheet.find("native", *forms)
        own = [s for s in forms if not (has_native and s.code in _NATIVE)]
        sheet.replace(own + anginas, code, "Disease of a graft has codes of its own.")


@rule(Step.LINK)
def second_infarction(sheet: Worksheet) -> None:
    """Within four weeks of another it is I22, and the first keeps its I21 (I.C.9.e.4)."""
    forms = sheet.accepted(_TYPE_1)
    mentions = sheet.mentions_of(_TYPE_1_OR_OLD) if forms else []
    dated = next(sheet.search(_LATELY, *mentions, any_status=True), None)
    if not dated:
        return
    first = _code_as_worded(sheet, dated[1])
    # The longest wording says the most of its type.
    worded = (said for _, said in sheet.search(_AN_INFARCTION, *mentions))
    for said in sorted(worded, key=lambda mention: -len(mention.words)):
        if said.overlaps(dated[1]) or said.is_past:
            continue
        second = _code_as_worded(sheet, said)
        is_other = {first, second}.isdisjoint(("I21.9", "I21.3")) and first != second
        if is_other or sheet.find("new|another|second|subsequent|recurrent", said, reach=2):
            why = "A second infarction within four weeks takes I22, beside the first one's code."
            sheet.derive(_SUBSEQUENT.get(second, "I22.9"), [forms], [said], why)
            sheet.replace(forms, first, why)
            return


def _code_as_worded(sheet: Worksheet, said: Mention) -> str:
    def has(words: str) -> bool:
        return bool(sheet.find(words, said, reach=0, any_status=True))

    if has(_NO_ST_ELEVATION):
        return "I21.4"
    plain = "I21.3" if has(_ST_ELEVATION) else "I21.9"
    return next((code for words, code in _WALLS.items() if has(words)), plain)
