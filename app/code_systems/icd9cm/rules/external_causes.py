"""E codes: how an injury came about."""

from notecoder.code_systems.icd9cm.code_sets import EXTERNAL_CAUSES, INJURIES, CodeSet
from notecoder.coding.conventions.harms import (
    TERRORISM,
    WAR,
    overrule_lone_causes,
    require_circumstances,
)
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_CIRCUMSTANCES = {
    "terrorism": (CodeSet("E979 E999.1"), TERRORISM),
    "war": (CodeSet("E990-E998 E999.0"), WAR),
}
_MECHANISMS = CodeSet("E800-E848 E880-E928 E953-E958 E960-E968")
_HARMS = CodeSet("001-999")
_LEAST_CHANCE = 0.1
_FALLS = CodeSet("E880-E888")
# The first that fits is the kind of fall.
_KINDS_OF_FALL = {
    r"(?:down|on|from) (?:\w+ ){0,3}(?:stairs|steps)": "E880.9",
    r"ladder": "E881.0",
    r"(?:from|off|out of) (?:\w+ )?wheelchair": "E884.3",
    r"(?:from|off|out of) (?:\w+ )?chair": "E884.2",
    r"(?:from|off|out of) (?:\w+ )?bed": "E884.4",
    r"slip(?:ped|ping)?|trip(?:ped|ping)|stumbl\w+": "E885.9",
    r"(?:fell|fall)(?! off| from| over| while| backward| onto| \w+ \w+ feet)": "E888.9",
}


@rule(Step.LINK)
def injury_behind_cause(sheet: Worksheet) -> None:
    for cause in sheet.accepted(_MECHANISMS)[:1] if not sheet.accepted(_HARMS) else []:
        for injury in sheet.matched(INJURIES)[:1]:
            if injury.score > _LEAST_CHANCE and injury.current:
                why = "An external cause goes with the injury that it caused."
                sheet.derive(injury.code, [cause], injury.mentions, why)


@rule(Step.ACCOMPANY)
def fall_behind_injury(sheet: Worksheet) -> None:
    injuries = [injury for injury in sheet.accepted(INJURIES) if not injury.is_past][:1]
    if not injuries or any(cause.code != "E888.9" for cause in sheet.accepted(_MECHANISMS)):
        return
    falls = [
        m for s in injuries + sheet.matched(_FALLS) for m in s.current if sheet.find("fell|fall", m)
    ]
    for words, code in _KINDS_OF_FALL.items():
        if said := sheet.find(words, *falls):
            sheet.derive(code, injuries, [said], "An injury takes a code for its cause.")
            return


@rule(Step.PRUNE)
def circumstance_must_be_stated(sheet: Worksheet) -> None:
    """The tabular list names a knife or cholera under these codes, but only as examples."""
    require_circumstances(sheet, _CIRCUMSTANCES)


@rule(Step.CHECK)
def external_cause_never_alone(sheet: Worksheet) -> None:
    overrule_lone_causes(sheet, EXTERNAL_CAUSES)
