"""A brain injury's sixth character says how long consciousness was lost."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.rules.siblings import merge
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.harms import UNCONSCIOUS, hours_unconscious
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import FAMILY, HYPOTHETICAL, NEGATED, UNCERTAIN

_BRAIN_INJURIES = CodeSet("S06.0-S06.89 S06.9")
_UNCONSCIOUSNESS = CodeSet("R40.20 R40.4")
_LOST = rf"{UNCONSCIOUS}|loc|(?:passed|blacked) out|unresponsive"
_NOT_KNOWN = r"unknown|unclear|unsure|uncertain|questionable"
_UP_TO_HOURS = {0.5: "1", 0.99: "2", 5.99: "3", 24: "4"}
_NEVER_LOST, _UNTIMED, _UNKNOWN = "0", "9", "A"
_GRAVEST = "5678"  # These also say whether the patient woke, which the ranker judges.
_LEAST_CHANCE = 0.02


@rule(Step.SHARPEN)
def loss_of_consciousness(sheet: Worksheet) -> None:
    injuries = [s for s in sheet.listed(_BRAIN_INJURIES) if s.score > _LEAST_CHANCE]
    if not injuries:
        return
    sixth = _sixth_character(sheet)
    for injury in injuries:
        if injury.code[6] in _GRAVEST and sixth == _UNTIMED:
            continue
        # A concussion has no code for more than half an hour.
        codes = (
            f"{injury.code[:6]}{character}{injury.code[7:]}" for character in (sixth, _UNTIMED)
        )
        if code := next(filter(sheet.labels.is_billable, codes), None):
            merge(sheet, [injury], code, "The code says whether consciousness was lost.")
    for vague in sheet.accepted({"S09.90XA"}) if sheet.accepted(_BRAIN_INJURIES) else []:
        sheet.overrule(vague, "The note says what the head injury is.")
    if sixth not in (_NEVER_LOST, _UNKNOWN) and sheet.accepted(_BRAIN_INJURIES):
        for sign in sheet.accepted(_UNCONSCIOUSNESS):
            sheet.put_aside(sign, "combined")


def _sixth_character(sheet: Worksheet) -> str:
    found = sheet.search(_LOST, *every_sentence(sheet), any_status=True)
    said = [m for _, m in found if not m.flags & (HYPOTHETICAL | FAMILY)]
    if not said:
        return _UNKNOWN
    if said[0].flags & NEGATED:
        return _NEVER_LOST
    for lost in said[:3]:
        if (hours := hours_unconscious(sheet, lost)) is not None:
            return next((sixth for most, sixth in _UP_TO_HOURS.items() if hours <= most), _UNTIMED)
    if sheet.find("duration|length|how long", said[0], reach=5, any_status=True):
        return _UNTIMED
    is_unknown = sheet.find(_NOT_KNOWN, said[0], reach=2, any_status=True)
    return _UNKNOWN if is_unknown or said[0].flags & UNCERTAIN else _UNTIMED
