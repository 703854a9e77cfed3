"""How long something lasted, or how long ago it was."""

import math
import re

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_COUNTS = {word: count for count, word in enumerate(_NUMBERS, 1)} | {"a": 1, "an": 1, "last": 1}
_HOURS = {"minute": 1 / 60, "min": 1 / 60, "hour": 1, "day": 24, "week": 168, "month": 730}
_HOURS |= {"year": 8766, "decade": 87660}
_UNCOUNTED = 3  # "Several months".

DURATION = rf"(?:(?:\d{{1,3}}(?:\.\d)?|{'|'.join(_COUNTS)}) )(?:{'|'.join(_HOURS)})s?"
_SPAN = re.compile(rf"(?:\b(\d{{1,3}}(?:\.\d)?|[a-z]+) )?\b({'|'.join(_HOURS)})s?\b")
# A whole date may be this encounter's, but a year alone is written only of the past.
_LONG_AGO = re.compile(r"(?<!\d )\b(?:19|20)\d\d\b|child|teenager")


def hours_in(words: str) -> float | None:
    if not (found := _SPAN.search(words)):
        return None
    count = found[1] or ""
    number = float(count) if count[:1].isdecimal() else _COUNTS.get(count, _UNCOUNTED)
    return number * _HOURS[found[2]]


def weeks_since(date: str) -> float | None:
    hours = hours_in(date)
    if hours is None:
        return math.inf if _LONG_AGO.search(date) else None
    return hours / _HOURS["week"]
