"""410 lasts eight weeks. Its fifth digit is 1 for the first episode of care, then 2."""

from notecoder.code_systems.icd9cm.completion import INFARCTIONS
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_OLD = r"healed|old|remote|prior|previous"
_ACUTE_WEEKS, _FIRST_EPISODE_WEEKS = 8, 2


@rule(Step.SHARPEN)
def old_infarction(sheet: Worksheet) -> None:
    for infarction in sheet.accepted(INFARCTIONS):
        if all(_is_old(sheet, mention) for mention in infarction.mentions):
            sheet.replace([infarction], "412", "An infarction more than eight weeks old is 412.")


def _is_old(sheet: Worksheet, mention: Mention) -> bool:
    weeks = sheet.weeks_since(mention)
    if weeks is None:
        return mention.is_past and bool(
            sheet.accepted({"412"}) or sheet.find(_OLD, mention, reach=2)
        )
    return weeks > _ACUTE_WEEKS


@rule(Step.SHARPEN)
def recent_infarction(sheet: Worksheet) -> None:
    for old in sheet.accepted({"412"}):
        weeks = [sheet.weeks_since(mention) for mention in old.mentions]
        if all(w is not None and w <= _ACUTE_WEEKS for w in weeks):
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
