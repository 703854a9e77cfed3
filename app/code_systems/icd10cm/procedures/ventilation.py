"""Ventilation is coded by how long it lasted: under 24 hours, 24 to 96, or longer."""

from collections.abc import Sequence
from operator import itemgetter

from notecoder.code_systems.icd10cm.procedures.codes import Axis, Procedures, twin_with
from notecoder.code_systems.icd10cm.procedures.wording import beside
from notecoder.coding.conventions.durations import DURATION, hours_in
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.worksheet import Worksheet

_DAY, _FOUR_DAYS = 24, 96
_LASTED = (
    r"(?<! at )(?P<over>(?:more|greater|longer) than |over )?(?P<under>less than |under )?"
    rf"(?P<span>{DURATION})(?! (?:ago|old|of (?:age|life)|history|prior|course|later))"
    r"|(?P<hours>\d{1,3}) ?(?:h|hrs?|consecutive hours)"
    r"|(?:extubated|weaned|until|through) (?:\w+ ){0,4}?(?:day|hd|pod)(?: of life| number)? ?"
    r"(?P<day>\d\d?)"
    r"|(?P<brief>overnight|briefly|(?:same|next|following) (?:day|morning|evening)|few hours)"
    r"|(?P<long>prolonged|failure to wean)"
)
_REACH = 12  # In words.
_TUBES, _TRACHEOSTOMY = Procedures("0BH1"), Procedures("0B11")


def by_duration(sheet: Worksheet, code: str, mentions: Sequence[Mention]) -> list[str]:
    is_invasive = code.startswith("5A19")
    tubes = sheet.accepted(_TUBES) if is_invasive else []
    hours = _hours(sheet, [*mentions, *(mention for s in tubes for mention in s.current)])
    if hours is None and is_invasive and tubes and sheet.accepted(_TRACHEOSTOMY):
        hours = _FOUR_DAYS + 1
    if hours is None:
        return []
    value = "3" if hours < _DAY else "4" if hours <= _FOUR_DAYS else "5"
    return [twin_with(sheet.labels, code, Axis.APPROACH, value)]


def _hours(sheet: Worksheet, mentions: list[Mention]) -> float | None:
    stated: list[float] = []
    for mention in mentions:
        found = beside(sheet, _LASTED, mention, _REACH, _REACH)
        if not (nearest := min(found, key=itemgetter(0), default=None)):
            continue
        _, (match, _) = nearest
        if match["span"]:
            nudge = bool(match["over"]) - bool(match["under"])
            stated.append((hours_in(match["span"]) or 0) + nudge)
        elif match["hours"]:
            stated.append(int(match["hours"]))
        elif match["day"]:  # It began on the first.
            stated.append((int(match["day"]) - 1) * _DAY)
        else:
            stated.append(_FOUR_DAYS + 1 if match["long"] else 1)
    return max(stated, default=None)
