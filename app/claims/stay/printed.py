"""What a document prints about itself: its title, its dates and its patient."""

import datetime
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from notecoder.claims.stay.stay import DocumentType

_TABLE = tomllib.loads(Path(__file__).with_name("titles.toml").read_text(encoding="utf-8"))
_TITLES = {kind: re.compile(pattern) for kind, pattern in _TABLE["titles"].items()}
_CODES = {code: kind for kind, codes in _TABLE["codes"].items() for code in codes.split()}
_HEADINGS = {
    kind: re.compile(rf"^[ \t#*]*+(?:{pattern})", re.IGNORECASE | re.MULTILINE)
    for kind, pattern in _TABLE["headings"].items()
}
_HEADER_CHARACTERS, _TITLE_LINES, _TITLE_WORDS = 1000, 8, 8
_TITLE_LABEL = re.compile(r"(?:note |document |report )?(?:type|title)|exam(?:ination)?|study")

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_DAY = (
    rf"\d{{4}}-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)"
    rf"|{_MONTH}\.? \d\d?,? \d{{4}}|\d\d?[- ]{_MONTH}[- ]\d{{4}}"
)
_ANY_DAY = re.compile(rf"(?<![\d/.-])(?:{_DAY})(?![\d/])", re.IGNORECASE | re.ASCII)
# A newborn's header names its mother too, and a transfer's the other hospital's record.
_NOT_THE_PATIENTS = re.compile(
    r"(?:mother|maternal|mom|father|baby|infant|twin|donor|guarantor|subscriber|spouse|outside"
    r"|osh|referring|previous|prior|old|last|former|expected|anticipated|estimated)"
    r"(?:['’]s)?\W{1,3}(?:\w+ )?$",
    re.IGNORECASE,
)


def _field(label: str, value: str = _DAY) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{label})[ \t:#.|*]{{0,8}}({value})", re.IGNORECASE | re.ASCII)


_WRITTEN = _field(
    r"(?:note|service|exam|procedure|surgery|visit|report) date|dos|(?<![a-z] )date(?:/time)?"
    r"|date of (?:service|note|exam\w*|procedure|surgery|operation|consult\w*|visit)"
)
_ADMITTED = _field(r"admi(?:ssion|t) date|date of admission|admitted(?: on)?")
_DISCHARGED = _field(r"discharge date|date of discharge|discharged(?: on)?")
_BORN = _field(r"dob|d\.o\.b|date of birth|birth ?date")
_RECORD_NUMBER = _field(
    r"mrn|mr ?#|med(?:ical)?\.? rec(?:ord)?\.? ?(?:number|no|#)", r"[a-z]{0,4}-?\d[\d-]{2,20}\b"
)


def type_titled(titles: Iterable[str]) -> DocumentType | None:
    for title in titles:
        folded = " ".join(title.lower().split())
        fitting = (kind for kind, pattern in _TITLES.items() if pattern.search(folded))
        found: DocumentType | None = _CODES.get(title) or next(fitting, None)
        if found:
            return found
    return None


def printed_type(text: str) -> DocumentType | None:
    headed = (kind for kind, heading in _HEADINGS.items() if heading.search(text))
    return type_titled(_title_lines(text)) or next(headed, None)


def _title_lines(text: str) -> Iterator[str]:
    lines = [line.strip(" \t#*=-_") for line in text[:_HEADER_CHARACTERS].splitlines()]
    for line in list(filter(None, lines))[:_TITLE_LINES]:
        label, _, value = line.partition(":")
        title = value if _TITLE_LABEL.fullmatch(label.lower()) else label
        if len(title.split()) > _TITLE_WORDS or title.endswith("."):
            return  # The note itself has begun, and may speak of a CT or a consult.
        if title is value or not value or line is lines[0]:
            yield title


def _values(field: re.Pattern[str], text: str) -> Iterator[str]:
    for found in field.finditer(text, 0, _HEADER_CHARACTERS):
        if not _NOT_THE_PATIENTS.search(text[max(found.start() - 30, 0) : found.start()]):
            yield found[1]


def _first_day(field: re.Pattern[str], text: str) -> datetime.date | None:
    return next(filter(None, map(_day, _values(field, text))), None)


def day_written(text: str) -> datetime.date | None:
    first_line = text[:_HEADER_CHARACTERS].strip().partition("\n")[0]
    is_dated_title = type_titled([first_line]) and not _BORN.search(first_line)
    return _first_day(_WRITTEN, text) or next(days_in(first_line if is_dated_title else ""), None)


def day_admitted(text: str) -> datetime.date | None:
    return _first_day(_ADMITTED, text)


def day_discharged(text: str) -> datetime.date | None:
    return _first_day(_DISCHARGED, text)


def day_born(text: str) -> datetime.date | None:
    """Its century may be wrong, and its day and month swapped."""
    return _first_day(_BORN, text)


def record_numbers(text: str) -> set[str]:
    """Systems pad one number, and prefix it, in different ways."""
    return {re.sub(r"\D", "", value).lstrip("0") for value in _values(_RECORD_NUMBER, text)} - {""}


def days_in(text: str) -> Iterator[datetime.date]:
    return filter(None, map(_day, _ANY_DAY.findall(text)))


def _day(written: str) -> datetime.date | None:
    """The month comes first, as in the United States, unless it can't."""
    parts = re.findall(r"[a-z]+|\d+", written.lower())
    if len(parts[0]) == 4 and parts[0].isdecimal():
        parts = [*parts[1:], parts[0]]
    month, day, year = parts
    if not day.isdecimal() or (month.isdecimal() and int(month) > 12):
        month, day = day, month
    with suppress(ValueError):
        number = int(month) if month.isdecimal() else _MONTHS.index(month[:3]) + 1
        return datetime.date(int(year) + 2000 * (len(year) == 2), number, int(day))
    return None
