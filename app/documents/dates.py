"""Dates as HL7's standards write them, and as a list of problems or procedures prints them."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

_CODED = re.compile(r"\s*(\d{4})(?:-?(\d\d))?(?:-?(\d\d))?", re.ASCII)
_LONGEST_VALUE = 100  # One may be read again for each note of a Bundle.
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_YEAR = r"(?:19|20)\d\d"
_PRINTED = re.compile(
    rf"""\b(?:
        (?P<name>{"|".join(_MONTHS)})[a-z]{{0,6}}\W{{0,2}}(?:\d\d?[a-z]{{0,2}}\W{{1,2}})?
            (?P<named_year>{_YEAR})\b
      | (?P<leading_year>{_YEAR})[-/]?(?P<month>0[1-9]|1[0-2])(?:\b|[0-3]\d)
      | (?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<last_year>{_YEAR}|\d\d)\b
      | (?P<only_month>\d\d?)/(?P<its_year>{_YEAR})\b
      | (?P<year>{_YEAR})\b(?!\ ?[a-z%])  # Not "2000 mL".
    )""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
# What is done in the days before an admission is billed with it.
_BEFORE_ADMISSION = timedelta(days=3)
LONG_STAY = timedelta(days=90)
# Systems write a year such as 1900 or 9999 where they have no date.
_REAL_YEARS = range(1901, 2500)


def coded_day(written: str) -> tuple[date, bool] | None:
    """A year or a month alone stands for its middle, and is not exact."""
    if not (found := _CODED.match(written[:_LONGEST_VALUE])):
        return None
    year, month, day = found.groups()
    try:
        return date(int(year), int(month or 7), int(day or (15 if month else 1))), bool(day)
    except ValueError:
        return None


def unless_placeholder(day: date | None) -> date | None:
    return day if day and day.year in _REAL_YEARS else None


def day_of_care(
    ended: Iterable[str], began: Iterable[str], written: Iterable[str], *, is_stay: bool
) -> date | None:
    """The day of discharge or service, by the first time that names a day.

    Where no end is given, a stay lasted until the note was written, and a visit did not.
    """
    times = (*ended, *written, *began) if is_stay else (*ended, *began, *written)
    days = filter(None, map(coded_day, times))
    return next((day for day, is_exact in days if is_exact and day.year in _REAL_YEARS), None)


def earliest_care(admitted: str, *other_times: str) -> date | None:
    """No day before this is the encounter's. Any time but its start may follow a long stay."""
    margins = [(admitted, _BEFORE_ADMISSION), *((time, LONG_STAY) for time in other_times)]
    for time, margin in margins:
        if (found := coded_day(time)) and found[1] and found[0].year > 1900:
            return found[0] - margin
    return None


def is_dated_before(text: str, day: date) -> bool:
    """Whether it prints a date, and all its dates are surely in earlier months."""
    months = [_latest_month(found) for found in _PRINTED.finditer(text)]
    return bool(months) and max(months) < (day.year, day.month)


def _latest_month(found: re.Match[str]) -> tuple[int, int]:
    if found["name"]:
        return int(found["named_year"]), _MONTHS.index(found["name"].lower()) + 1
    if found["month"]:
        return int(found["leading_year"]), int(found["month"])
    if found["only_month"]:
        return int(found["its_year"]), int(found["only_month"])
    if found["first"]:
        # Either number may be the month.
        months = [month for month in map(int, found.group("first", "second")) if month <= 12]
        return int(found["last_year"].rjust(3, "0").rjust(4, "2")), max(months, default=12)
    return int(found["year"]), 12


def is_only_a_date(text: str) -> bool:
    rest, dates = _PRINTED.subn("", text)
    return bool(dates) and not re.search(r"[^\W\d]{3}", rest)
