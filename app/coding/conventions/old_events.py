"""Whether an infarction, a stroke or an injury is an old one."""

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_OLD = r"healed|old|remote|prior|previous"
_LASTING = (
    r"residuals?|late effects?|sequelae?|malunion|nonunion|(?<!year )(?<!month )old|remote"
    r"|childhood|(?:from|to|after|following) (?:\w+ )?(?:prior|previous)"
)
_HEALED_WEEKS = 8


def is_older(sheet: Worksheet, mention: Mention, acute_weeks: int, history: str) -> bool:
    """Without a date, it must be past, and be called old or have its `history` code already."""
    weeks = sheet.weeks_since(mention)
    if weeks is None:
        return mention.is_past and bool(
            sheet.accepted({history}) or sheet.find(_OLD, mention, reach=2)
        )
    return weeks > acute_weeks


def is_within(sheet: Worksheet, event: Suggestion, acute_weeks: int) -> bool:
    weeks = map(sheet.weeks_since, event.mentions)
    return all(w is not None and w <= acute_weeks for w in weeks)


def was_long_ago(sheet: Worksheet, event: Suggestion) -> bool:
    weeks = (sheet.weeks_since(mention) or 0 for mention in event.mentions)
    return max(weeks) > _HEALED_WEEKS or bool(sheet.find(_LASTING, event))
