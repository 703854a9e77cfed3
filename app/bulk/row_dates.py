"""A table's `date`, as databases and spreadsheets write it."""

import datetime
import re
from contextlib import suppress

from notecoder.bulk.options import DateOrder
from notecoder.errors import UserError

# The day is the one that was written, whatever the time and the zone after it.
_TIME = re.compile(r"(?:t|,? |:)\d\d?:\d\d.*")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\d{4}|\d{6})?(?:[.,]0+)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)")
_WORDED = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_REAL_YEARS = range(1901, 2500)


def read_date(written: str, order: DateOrder | None, column: str = "date") -> datetime.date:
    """No error repeats the value, since a date can identify a patient."""
    day = _TIME.sub("", " ".join(written.lower().split()))
    if found := _YEAR_FIRST.fullmatch(day) or _COMPACT.fullmatch(day):
        readings = {_parsed(" ".join(found.groups()), "%Y %m %d")}
    elif found := _YEAR_LAST.fullmatch(day):
        year = "%Y" if len(found[3]) == 4 else "%y"
        layouts = {"mdy": f"%m %d {year}", "dmy": f"%d %m {year}"}
        wanted = [layouts[order]] if order else layouts.values()
        readings = {_parsed(" ".join(found.groups()), layout) for layout in wanted}
    else:
        words = " ".join(re.findall(r"\d+|[a-z]+", day))
        readings = {_parsed(words, layout) for layout in _WORDED}
    match list(filter(None, readings)):
        case [date]:
            return date
        case []:
            ordered = f" or as --date-order {order} says," if order else ""
            raise UserError(f"'{column}' must be a day, written as YYYY-MM-DD,{ordered} or empty.")
    raise UserError(
        f"'{column}' may have the month or the day first. Give --date-order mdy or dmy."
    )


def _parsed(text: str, layout: str) -> datetime.date | None:
    with suppress(ValueError):
        if (date := datetime.datetime.strptime(text, layout).date()).year in _REAL_YEARS:
            return date
    return None
