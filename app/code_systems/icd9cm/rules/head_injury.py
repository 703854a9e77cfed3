"""A head injury's last digit says how long consciousness was lost."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.coding.conventions.harms import UNCONSCIOUS, hours_unconscious
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import NEGATED

_HEAD_INJURIES, _CONCUSSIONS = CodeSet("800 801 803 804 851-854"), CodeSet("850")
_UNCONSCIOUSNESS = CodeSet("780.09")
# Up to so many hours: the concussion's code, and any other injury's fifth digit.
_BY_HOURS = {0.5: ("850.11", "2"), 0.99: ("850.12", "2"), 24: ("850.2", "3")}
_NEVER_LOST, _UNTIMED = ("850.0", "1"), ("850.5", "6")


@rule(Step.SHARPEN)
def loss_of_consciousness(sheet: Worksheet) -> None:
    injuries = sheet.accepted(_HEAD_INJURIES) + sheet.accepted(_CONCUSSIONS)
    signs = sheet.named(_UNCONSCIOUSNESS)
    if not injuries or not (lost := sheet.find(UNCONSCIOUS, *injuries, *signs, any_status=True)):
        return
    concussion, digit = _NEVER_LOST if lost.flags & NEGATED else _by_duration(sheet, lost)
    for injury in injuries:
        if injury.code in _CONCUSSIONS or injury.code[-1] in "06":
            code = concussion if injury.code in _CONCUSSIONS else injury.code[:-1] + digit
            sheet.replace([injury], code, "The last digit says how long consciousness was lost.")
    for sign in signs:
        sheet.put_aside(sign, "combined")


def _by_duration(sheet: Worksheet, lost: Mention) -> tuple[str, str]:
    if (hours := hours_unconscious(sheet, lost)) is None:
        return _UNTIMED
    return next((codes for most, codes in _BY_HOURS.items() if hours <= most), _UNTIMED)
