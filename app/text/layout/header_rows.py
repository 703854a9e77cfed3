"""Whether a table's first row names its columns, or is a row like the rest."""

import re

from notecoder.text.layout.vocabulary import ANSWERS, COLUMNS
from notecoder.text.sections import IGNORED

_WORD = re.compile(r"[a-z]+")
_LONGEST_NAME = 40  # In characters.
_ROWS_COMPARED = 8


def is_header(cells: list[str], body: list[list[str]]) -> bool:
    if any(len(cell) > _LONGEST_NAME for cell in cells):
        return False
    if names_only_columns(cells):
        return True
    if _is_value(cells[0]):
        return False
    named = sum(map(_names_column, cells))
    if _names_column(cells[0]) and len(cells) > 2 and named > 1:
        return True
    rows = [row for row in body[:_ROWS_COMPARED] if len(row) == len(cells)]
    if any(map(_is_value, cells[1:])):
        # Results by date: "Test, 3/1, 3/2".
        return len(cells) > 2 and _names_column(cells[0]) and not _names_column(body[0][0])
    if len(cells) > 2 and (_names_column(cells[0]) or _alone_in_capitals(cells, rows)):
        return True
    over_values = len(rows) > 1 and any(
        all(map(_is_value, column)) for column in zip(*rows, strict=True)
    )
    return 2 * named > len(cells) or (over_values and not _names_column(body[0][0]))


def _alone_in_capitals(cells: list[str], rows: list[list[str]]) -> bool:
    """Whether each of the cells has a capital, where most of those below them don't."""
    below = [cell[0].isupper() for row in rows for cell in row[1:]]
    return all(cell[0].isupper() for cell in cells) and 2 * sum(below) < len(below)


def names_only_columns(cells: list[str]) -> bool:
    others = [cell for cell in cells if cell.lower() not in ("yes", "no")]
    # "Yes" beside "No" names a column. On its own, it is an answer.
    offers_both = {"yes", "no"} <= {cell.lower() for cell in cells}
    return all(map(_names_column, others if offers_both else cells))


def _names_column(cell: str) -> bool:
    if len(cell) > _LONGEST_NAME:
        return False
    words = [word for word in _WORD.findall(cell.lower()) if word not in IGNORED]
    return cell == "#" or (bool(words) and COLUMNS.issuperset(words))


def _is_value(cell: str) -> bool:
    return cell.lstrip("-+<>")[:1].isdigit() or cell.lower() in ANSWERS
