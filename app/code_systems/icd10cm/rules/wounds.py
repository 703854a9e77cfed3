"""Wounds and burns: the details that must be stated, and one code for one site."""

import re

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.completion import details
from notecoder.code_systems.icd10cm.rules.siblings import merge, only, sibling_titled
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_WOUNDS = CodeSet("S01 S11 S21 S31 S41 S51 S60 S61 S71 S81 S90 S91")
# What a title has "with" or "without", and the words that state it.
_STATED = {
    "foreign body": r"foreign (?:body|bodies|material)|(?<!nothing )(?:embedded|retained)|splinter",
    "damage to nail": (
        r"(?:finger|thumb|toe)nail|nail ?bed|subungual"
        r"|nail (?:\w+ )?(?:damag|torn|avuls|plate|injur|involv)\w*"
    ),
}
_SUPERFICIAL = CodeSet("S00 S10 S20 S30 S40 S50 S60 S70 S80 S90")
_GRAVER = CodeSet("S01-S99")
# Each group of words names one site.
_SITE = re.compile(
    r"\b(?:(scalp|vault)|(eyelid|orbit)|(nose|nasal)|(ear)\b|(lip)\b|(ribs?|wall of thorax)\b"
    r"|(shoulder|clavicle)|(upper arm|shaft of humerus)|(elbow)|(forearm)|(wrist)|(hand|metacarpal)"
    r"|(thumb)|(index)|(middle finger)|(ring finger)|(little finger)|(hip|neck of \w+ femur)"
    r"|(thigh)|(knee|patella)|(lower leg)|(ankle|malleol)|(foot|metatarsal)|(great toe)"
    r"|(lesser toe))"
)
_BURNS, _EXTENTS = CodeSet("T20-T25"), CodeSet("T31 T32")
_SURFACE = r"tbsa|bsa|(?:total )?body surface(?: area)?"
_EXTENT = (
    rf"(\d\d?)(?:\.\d)? (?:percent )?(?:of )?(?:the )?(?:{_SURFACE})"
    rf"|(?:{_SURFACE}) (?:of |is |about |approximately )*(\d\d?)(?:\.\d)?"
)
_DEEP = r"third degree|3rd degree|full thickness"
_DEEP_EXTENT = rf"(\d\d?) (?:percent )?(?:(?:{_SURFACE}|is|was) )?(?:{_DEEP})"
_LEAST_CHANCE = 0.02


@rule(Step.SHARPEN)
def wound_details_must_be_stated(sheet: Worksheet) -> None:
    for detail, words in _STATED.items():
        for wound in sheet.matched(_WOUNDS):
            title = sheet.labels.title(wound.code).lower()
            if wound.score < _LEAST_CHANCE or detail not in title:
                continue
            link = "with" if sheet.find(words, wound) else "without"
            right = re.sub(rf"with(?:out)? {detail}", f"{link} {detail}", title)
            if right != title and (code := sibling_titled(sheet, wound.code, right)):
                merge(sheet, [wound], code, f"The note gives a wound {link} {detail}.")


@rule(Step.CHECK)
def superficial_beside_graver(sheet: Worksheet) -> None:
    for slight in sheet.accepted(_SUPERFICIAL):
        for injury in sheet.accepted(_GRAVER):
            is_vague = injury.code[2] == "9"
            if injury.code[2] != "0" and not is_vague and _at_one_site(sheet, slight, injury):
                sheet.overrule(slight, f"It is not coded beside {injury.code}, at the same site.")
                break


def _at_one_site(sheet: Worksheet, *injuries: Suggestion) -> bool:
    first, second = (
        {found.lastindex for found in _SITE.finditer(sheet.labels.title(s.code))} for s in injuries
    )
    sides = {details(sheet, injury.code).side for injury in injuries} - {""}
    return bool(first & second) and len(sides) <= 1


@rule(Step.CHECK)
def deepest_burn_of_a_site(sheet: Worksheet) -> None:
    """The fourth character is the degree, and the next two are the site and side."""
    deepest: dict[str, str] = {}
    for burn in sorted(sheet.accepted(_BURNS), key=lambda s: -(int(s.code[4]) % 4)):
        kept = deepest.setdefault(burn.code[:3] + burn.code[5:], burn.code)
        only(sheet, kept, [burn], "A site takes only its deepest burn.")


@rule(Step.ACCOMPANY)
def extent_of_burns(sheet: Worksheet) -> None:
    burns = [s for s in sheet.accepted(_BURNS) if s.code[7:] != "S"][:1]
    about = every_sentence(sheet) if burns else []
    for found, said in sheet.search(_EXTENT, *about):
        tenths = int(found[1] or found[2]) // 10
        deep = next((int(f[1]) // 10 for f, _ in sheet.search(_DEEP_EXTENT, *about)), 0)
        head = "T31" if burns[0].code[4] < "4" else "T32"
        code = f"{head}.{tenths}{min(deep, tenths) if tenths else ''}"
        why = "Burns take a code for the share of the body's surface."
        sheet.derive(code, burns, [said], why)
        only(sheet, code, sheet.accepted(_EXTENTS), why)
        return
