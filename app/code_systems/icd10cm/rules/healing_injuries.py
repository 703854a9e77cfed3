"""An injury that is still healing is coded, though it happened in the past."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_INJURIES, _ANY_HARM = CodeSet("S00-S99 T20-T25"), CodeSet("M80 M84 S00-T34")
_HEALING = r"healing|(?:cast|splint|sutures?|staples?) (?:check|remov\w+)|recheck"
_LEAST_CHANCE = 0.03


@rule(Step.ADMIT)
def injury_still_healing(sheet: Worksheet) -> None:
    if not sheet.is_outpatient or sheet.accepted(_ANY_HARM):
        return
    for injury in sheet.named(_INJURIES)[:1]:
        after = sheet.neighbours(injury.mentions[0], 0, 1)
        if injury.score > _LEAST_CHANCE and sheet.find(_HEALING, injury, *after):
            sheet.derive(injury.code, [], injury.mentions, "It is still healing.")
            for history in sheet.accepted({"Z87.81", "Z87.828"}):
                sheet.overrule(history, "The injury is still healing.")
