"""The rows and list items of a coded section, worded so that each says what it is."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date

from notecoder.documents.dates import LONG_STAY, is_dated_before, is_only_a_date
from notecoder.documents.lines import BULLET, Line
from notecoder.runtime.interruption import stopping_point

_STATUS = r"(?:^|(?<=[\t(:])|(?<=[-:,] ))(?:{})(?=\)?\.?(?:\t|$))"
_IN_ERROR = re.compile(_STATUS.format("entered[- ]in[- ]error|erroneous|nullified"), re.I)
_REFUTED = re.compile(_STATUS.format("refuted"), re.I)
_RESOLVED = re.compile(r"(?<!not )\b(?:resolved|resolution)\b", re.I)
_SAYS_VACCINE = re.compile(r"vacc|immuni[sz]|toxoid|\b(?:shot|booster|no|none|up to date)\b", re.I)
_SAYS_DIRECTIVE = re.compile(r"directive|\b(?:no|not|none|dn[ari]+|code|will|attorney)\b", re.I)
_NAMING_COLUMN = re.compile(r"name|vaccin|immuni[sz]ation|directive|procedure|description", re.I)
_DATING_COLUMN = re.compile(r"date|time|status|\bby\b", re.I)
_NAME_ENDS = re.compile(r"(?:,| on| in)? \(?(?:\d|[A-Z][a-z]{2,8}\.? \d)| \(|:| - |\.?$")
_WORD = re.compile(r"[^\W\d]{3}")


def is_item(line: Line) -> bool:
    return line.kind == "row" or line.text.startswith(BULLET)


def is_in_error(line: Line) -> bool:
    return is_item(line) and _IN_ERROR.search(line.text) is not None


def with_plain_status(line: Line) -> Line:
    is_refuted = is_item(line) and _REFUTED.search(line.text)
    return replace(line, text=_REFUTED.sub("Ruled out", line.text)) if is_refuted else line


def as_vaccine(line: Line) -> Line:
    """Or "Influenza" would be the disease."""

    def named(name: str) -> str:
        end = next(_NAME_ENDS.finditer(name)).start()
        return name if _SAYS_VACCINE.search(name) else f"{name[:end]} vaccine{name[end:]}"

    return _renamed(line, named) if is_item(line) else line


def as_directive(line: Line) -> Line:
    """Or "Intubation" would be a procedure."""
    if not is_item(line) or _SAYS_DIRECTIVE.search(line.text.replace("\tNo", "")):
        return line
    return _renamed(line, "Advance directive in case of {}".format)


def as_planned(line: Line) -> Line:
    return _renamed(line, "Planned: {}".format) if line.text and line.kind != "columns" else line


def is_past_procedure(line: Line, earliest_care: date) -> bool:
    return is_item(line) and is_dated_before(line.text, earliest_care)


def is_past_problem(line: Line, earliest_care: date) -> bool:
    """Its only date may be its onset, so one that began lately may have ended in this stay."""
    filled = (
        name
        for name, cell in zip(line.names, line.text.split("\t"), strict=False)
        if is_only_a_date(cell)
    )
    is_resolved = is_item(line) and any(map(_RESOLVED.search, (line.text, *filled)))
    return is_resolved and is_dated_before(line.text, earliest_care - LONG_STAY)


def parted(lines: Iterable[Line], moves: Callable[[Line], bool]) -> tuple[list[Line], list[Line]]:
    """Those that stay and those that move, each with the header of any rows that it has."""
    sides: tuple[list[Line], list[Line]] = [], []
    headers: dict[bool, Line] = {}
    for line in lines:
        stopping_point()
        if line.kind == "columns":
            headers = {False: line, True: line}
            continue
        side = moves(line)
        if line.kind == "row" and side in headers:
            sides[side].append(headers.pop(side))
        sides[side].append(line)
    return sides


def _renamed(line: Line, rename: Callable[[str], str]) -> Line:
    """With another wording of what the item is about."""
    if line.kind != "row":
        return Line(BULLET + rename(line.text.removeprefix(BULLET)))
    cells = line.text.split("\t")
    named = [
        at
        for at, name in enumerate(line.names)
        if _NAMING_COLUMN.search(name) and not _DATING_COLUMN.search(name)
    ]
    worded = (
        at for at, cell in enumerate(cells) if _WORD.search(cell) and not is_only_a_date(cell)
    )
    if (at := next((at for at in (*named, *worded) if cells[at]), None)) is not None:
        cells[at] = rename(cells[at])
    return replace(line, text="\t".join(cells))
