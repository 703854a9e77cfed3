"""Ulcers of the skin: each one's site, with its stage or depth."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import forms_of, places, qualifiers, settle
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.nearby import said_nearby
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_PRESSURE, _OF_THE_LEG = CodeSet("L89"), CodeSet("L97")
_OWN = CodeSet("E08-E13 I70.2 I83 I87 L89 L97 L98.4")
_PRESSURE_SITES = {
    r"sacral|sacrum|coccyx|coccygeal|sacrococcygeal|presacral": "L89.15",
    r"heels?": "L89.60",
    r"buttocks?|gluteal|ischial|ischium": "L89.30",
    r"hips?|trochanter\w*": "L89.20",
    r"ankles?|malleol\w+": "L89.50",
    r"elbows?": "L89.00",
    r"occip\w+|scalp|ear": "L89.81",
}
# The gravest first. An ulcer whose stage is found later is no longer unstageable.
_STAGES = {
    r"stage (?:4|iv|four)": "4",
    r"stage (?:3|iii|three)": "3",
    r"unstageable": "0",
    r"deep tissue|dtp?i": "6",
    r"stage (?:2|ii|two)": "2",
    r"stage (?:1|i|one)": "1",
}
_LEG_SITES = {
    r"heels?|midfoot": "L97.40",
    r"toes?|hallux|forefoot|metatarsal": "L97.50",
    r"ankles?|malleol\w+": "L97.30",
    r"calf": "L97.20",
    r"thigh": "L97.10",
    r"shin|pretibial": "L97.80",
}
_DEPTHS = {
    r"necrosis of (?:the )?bone|bone necrosis|necrotic bone": "4",
    r"necrosis of (?:the )?muscle|muscle necrosis|necrotic muscle": "3",
    r"(?:to|exposed|exposing|involving) bone|bone (?:is )?(?:exposed|involvement)": "6",
    r"(?:to|into|exposed|exposing|involving) muscle|muscle (?:is )?(?:exposed|involvement)": "5",
    r"fat (?:layer )?(?:is )?exposed|(?:expos\w+|into|to) (?:the )?(?:fat|subcutaneous)": "2",
    r"breakdown of (?:the )?skin|skin breakdown|limited to (?:the )?skin": "1",
}
_CAUSES = CodeSet("E08.621 E09.621 E10.621 E11.621 E13.621 I70.23 I70.24 I83.0 I83.2 I87")
_REACH = 10


@rule(Step.SHARPEN)
def stage_of_pressure_ulcer(sheet: Worksheet) -> None:
    if not (forms := forms_of(sheet, _PRESSURE)):
        return
    mentions = places(forms)
    sites, stages = _cues(sheet, _PRESSURE_SITES, mentions), _cues(sheet, _STAGES, mentions)
    why = "Each pressure ulcer takes one code for its site and its highest stage."
    if not sites:
        head = forms[0].code[:-1]
        stage = _gravest(_STAGES, list(stages.values()))
        if stage and head in ("L89.4", "L89.9"):
            stage = stage.replace("0", "5")
        settle(sheet, forms, [head + stage] if stage else [], why)
        return
    ulcers: dict[str, list[Mention]] = {}
    for site in dict.fromkeys(sites.values()):
        said = [m for m, its in sites.items() if its == site]
        is_only = len(said) == len(sites)
        near = stages if is_only else filter(None, (_nearest(sheet, m, list(stages)) for m in said))
        ulcers[site + (_gravest(_STAGES, [stages[m] for m in near]) or "9")] = said
    settle(sheet, forms, ulcers, why)
    # Each has its own side.
    for ulcer in sheet.accepted(ulcers) if len(ulcers) > 1 else []:
        ulcer.mentions = ulcers[ulcer.code]


def _cues(sheet: Worksheet, table: dict[str, str], mentions: list[Mention]) -> dict[Mention, str]:
    rows = table.items()
    beside = {m: v for w, v in rows for _, m in qualifiers(sheet, w, mentions, _OWN, _REACH)}
    return beside or {m: v for w, v in rows for _, m in said_nearby(sheet, w, mentions, _OWN)}


def _gravest(table: dict[str, str], values: list[str]) -> str | None:
    return next((value for value in table.values() if value in values), None)


def _nearest(sheet: Worksheet, site: Mention, stages: list[Mention]) -> Mention | None:
    def distance(stage: Mention) -> tuple[bool, int]:
        first, last = sorted((site.words[0], stage.words[0]))
        is_next_item = "and" in sheet.sentences.text(range(first, last)).split()
        return is_next_item, last - first + 4 * (not sheet.sentences.in_one_clause(first, last))

    return min((m for m in stages if m.sentence == site.sentence), key=distance, default=None)


@rule(Step.SHARPEN)
def depth_of_ulcer(sheet: Worksheet) -> None:
    """The code for what caused an ulcer calls for one of these too."""
    forms, causes = (
        forms_of(sheet, _OF_THE_LEG),
        sheet.accepted(_CAUSES),
    )
    if not forms and (not causes or sheet.accepted(_PRESSURE)):
        return
    mentions = places(forms + causes)
    sites = set(_cues(sheet, _LEG_SITES, mentions).values())
    if len(sites) > 1:
        return
    site = sites.pop() if sites else forms[0].code[:6] if forms else _usual_site(causes[0])
    depth = next((d for words, d in _DEPTHS.items() if sheet.find(words, *mentions)), None)
    if not depth:
        after = [n for m in mentions[:2] for n in sheet.neighbours(m, 0, 2)]
        depth = next((d for words, d in _DEPTHS.items() if sheet.find(words, *after)), None)
    why = "An ulcer takes a code for its site and depth."
    if forms:
        settle(sheet, forms, [site + (depth or forms[0].code[6])], why)
    elif said := sheet.find(r"ulcer\w*", *causes, reach=3):
        sheet.derive(site + (depth or "9"), causes[:1], [said], why)


def _usual_site(cause: Suggestion) -> str:
    return "L97.50" if cause.code.endswith(".621") else "L97.90"
