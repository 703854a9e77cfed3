"""A device, graft, stoma or missing organ takes its status code, unless this stay brought it."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

_LEFT_BY_SURGERY = CodeSet("Z89 Z90 Z93-Z96 Z98.1 Z98.2 Z98.4 Z98.6 Z98.84")
# These bear on any care that the patient has.
_ALWAYS_CODED = CodeSet("Z89 Z93 Z94 Z95.0-Z95.5 Z95.81 Z96.41 Z96.61-Z96.66 Z98.2 Z98.84")
_IN_PLACE = (
    r"has an?|status post|in (?:place|situ)|patent|(?:functioning|working) (?:well|normally)"
)
_GONE = r"revers\w+|takedown|taken down|removed|removal|explant\w*|closed|closure|decannulat\w+"
_LONGEST_STAY_WEEKS = 8
_STOMAS = CodeSet("Z93")
_UNDONE = r"(?<!be )(?:reversed|taken down|decannulated)|status post (?:\w+ )?(?:reversal|takedown)"
_TISSUE_VALVE = r"porcine|bovine|bioprosthe\w+|xenograft|tissue (?:\w+ )?valve"


@rule(Step.SHARPEN)
def lasting_status(sheet: Worksheet) -> None:
    for status in sheet.named(_ALWAYS_CODED):
        said = [m for m in status.mentions if _was_there(sheet, m)]
        if not said or not status.is_named or sheet.find(_GONE, status, reach=5):
            continue
        accepted = sheet.accepted(_LEFT_BY_SURGERY)
        if not any(m.overlaps(n) for s in accepted for m in s.mentions for n in said):
            sheet.derive(status.code, [], said, "What was put in earlier takes a status code.")


def _was_there(sheet: Worksheet, mention: Mention) -> bool:
    is_listed = mention.section in (SECTION["surgical_history"], SECTION["past_history"])
    is_old = mention.is_past or (sheet.weeks_since(mention) or 0) > _LONGEST_STAY_WEEKS
    return is_old or is_listed or bool(sheet.find(_IN_PLACE, mention, reach=4))


@rule(Step.LINK)
def tissue_valve(sheet: Worksheet) -> None:
    for valve in sheet.accepted({"Z95.2"}):
        if sheet.find(_TISSUE_VALVE, valve, reach=4):
            sheet.replace([valve], "Z95.3", "A valve of animal tissue has its own code.")


@rule(Step.PRUNE)
def operation_not_status(sheet: Worksheet) -> None:
    for status in sheet.accepted(_LEFT_BY_SURGERY):
        if any(_was_there(sheet, mention) for mention in status.mentions):
            continue
        for other in sheet.accepted():
            is_same = any(m.overlaps(n) for m in status.mentions for n in other.current)
            if is_same and sheet.knowledge.kind_of(other.code) == "procedure":
                sheet.overrule(status, f"This stay's {other.code} says it already.")
                break


@rule(Step.SHARPEN)
def stoma_since_closed(sheet: Worksheet) -> None:
    for stoma in sheet.accepted(_STOMAS):
        if sheet.find(_UNDONE, stoma, reach=5):
            sheet.overrule(stoma, "It has since been closed.")
