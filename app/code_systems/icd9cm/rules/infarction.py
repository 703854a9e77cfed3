"""410 lasts eight weeks. Its fifth digit is 1 for the first episode of care, then 2."""

from notecoder.code_systems.icd9cm.completion import INFARCTIONS
from notecoder.coding.conventions.old_events import is_older, is_within
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_ACUTE_WEEKS, _FIRST_EPISODE_WEEKS = 8, 2


@rule(Step.SHARPEN)
def old_infarction(sheet: Worksheet) -> None:
    for infarction in sheet.accepted(INFARCTIONS):
        if all(is_older(sheet, m, _ACUTE_WEEKS, "412") for m in infarction.mentions):
            sheet.replace([infarction], "412", "An infarction more than eight weeks old is 412.")


@rule(Step.SHARPEN)
def recent_infarction(sheet: Worksheet) -> None:
    for old in sheet.accepted({"412"}):
        if is_within(sheet, old, _ACUTE_WEEKS):
            for infarction in sheet.matched(INFARCTIONS)[:1]:
                why = "An infarction is still 410 for eight weeks."
                sheet.replace([old], infarction.code, why)


@rule(Step.COMPLETE)
def episode_of_infarction(sheet: Worksheet) -> None:
    for infarction in sheet.accepted(INFARCTIONS):
        ages = filter(None, map(sheet.weeks_since, infarction.mentions))
        if any(_FIRST_EPISODE_WEEKS <= weeks <= _ACUTE_WEEKS for weeks in ages):
            why = "Later care within eight weeks of an infarction takes fifth digit 2."
            sheet.replace([infarction], infarction.code[:-1] + "2", why)
