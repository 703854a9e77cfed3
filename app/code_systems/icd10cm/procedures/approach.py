"""Chooses the approach."""

from collections.abc import Sequence

from notecoder.code_systems.icd10cm.procedures.codes import Procedures
from notecoder.code_systems.icd10cm.procedures.wording import beside
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.worksheet import Worksheet

OPEN, THROUGH_PORTS = "0", "4"
CONVERTED = r"conver(?:ted|sion) (?:\w+ ){0,3}?(?:open|laparotomy|thoracotomy)"
_WAYS_IN = (
    r"(?P<assisted>laparoscopic(?:ally)? assisted vaginal|lavh)"
    r"|(?P<ports>laparoscop\w+|lap(?! (?:sponges?|pads?|counts?|band))|robot\w*|da vinci"
    r"|thoracoscop\w+|arthroscop\w+|tlh|ralp)"
    r"|(?P<open>open(?! (?:fracture|wound|reduction|angle))|laparotomy|thoracotomy|sternotomy"
    r"|ex lap|total abdominal|arthrotomy|craniotomy)"
    r"|(?P<vaginal>(?:trans)?vaginal(?= hysterectomy)|tvh)"
    r"|(?P<needle>percutaneous(?:ly)?(?! endoscopic)|(?:ct|ultrasound|image|ir|us) guided|needle"
    r"|transcatheter|endovascular|stereotactic)"
    r"|(?P<scope>(?<!percutaneous )endoscopic(?:ally)?|transurethral|transbronchial"
    r"|(?:hystero|cysto|broncho|uretero|colono)scop\w+)"
)
# The values to try, in order.
_VALUES = {
    "assisted": "F4",
    "ports": "4",
    "open": "0",
    "vaginal": "7",
    "needle": "3",
    "scope": "84",
}
# One incision, or one set of ports, serves all that is done there.
_SHARED = ("assisted", "ports", "open", "vaginal")
_INCISED = Procedures("0...[04] 0UT 10[DT]2")
# In words. "Laparoscopic" heads a whole list of operations, but "needle" only the next.
_BEFORE, _AFTER, _ADJACENT = 20, 5, 3
CAVITIES = [Procedures("0[DFUV] 07.[BCDP] 0T.[0-8B] 0G.[2-4] 0BQT 10[DT]2"), Procedures("0B 07.7")]


def stated_approach(sheet: Worksheet, code: str, mentions: Sequence[Mention]) -> str:
    """The values to try, or none where the note does not say."""
    is_incised = code in _INCISED
    if is_incised and sheet.find(CONVERTED, *mentions):
        return OPEN
    near = []
    for mention in mentions:
        for off, (match, said) in beside(sheet, _WAYS_IN, mention, _BEFORE, _AFTER):
            is_adjacent = off <= _ADJACENT and said.words[0] <= mention.words[-1]
            if is_adjacent or (is_incised and match.lastgroup in _SHARED):
                near.append((off, _VALUES[str(match.lastgroup)]))
    return min(near, key=lambda found: (found[0], found[1] != "F4"))[1] if near else ""


def is_incised(code: str) -> bool:
    return code in _INCISED
