"""Tables whose columns are parted by tabs, pipes or runs of spaces."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from notecoder.runtime.interruption import stopping_point
from notecoder.text.layout.header_rows import is_header, names_only_columns
from notecoder.text.layout.lines import BOX, ROW, Line
from notecoder.text.layout.spans import Cell, Span

# Typists put two spaces after a stop or a colon too.
_SPACES = re.compile(r"(?<=[^\s.:;,?!]) {2,}+|(?<=[.?]) {3,}+")
_SEPARATORS = {"|": re.compile(r"\|"), "\t": re.compile("\t"), "  ": _SPACES}
_LONGEST_ALIGNED_CELL = 80  # In characters.


@dataclass(frozen=True, slots=True)
class _Row:
    line: Line
    separator: str
    cells: list[Span]  # The filled ones.
    columns: list[int]  # Of each cell: the separators before it or, with spaces, the characters.
    texts: list[str]


def mark_tables(text: str, lines: list[Line]) -> list[Cell]:
    """Marks the lines that are rows, and returns the cells of the tables' bodies."""
    cells: list[Cell] = []
    for rows in _runs_of_rows(text, lines):
        header = rows[0] if _has_header(rows) else None
        if header is None and len(rows) == 1:
            continue
        for row in rows:
            # Further down a long table, a second one may start without a blank line.
            if row is not rows[0] and len(row.cells) > 2 and names_only_columns(row.texts):
                header = row
            row.line.in_table, row.line.names_columns = True, row is header
            row.line.mark = row.line.mark or ROW
            row.line.indent = min(row.line.indent, rows[-1].line.indent)
            if row is not header:
                row.line.under_header = header is not None
                cells += _body_cells(row, header)
    return cells


def _has_header(rows: list[_Row]) -> bool:
    first = rows[0]
    if len(rows) == 1:
        return len(first.cells) > 2 and names_only_columns(first.texts)
    empty_corner = len(first.cells) < len(rows[1].cells) and first.columns[0] > rows[1].columns[0]
    set_apart = empty_corner or (first.line.underlined and not rows[1].line.underlined)
    return set_apart or is_header(first.texts, [row.texts for row in rows[1:]])


def _runs_of_rows(text: str, lines: list[Line]) -> Iterator[list[_Row]]:
    rows: list[_Row] = []
    names_columns = False
    for line in lines:
        stopping_point()
        row = _row(text, line)
        if rows and not line.after_blank and _continues(text, rows[0], names_columns, line, row):
            rows.append(row or _split(text, line, rows[0].separator))
            continue
        if rows:
            yield rows
        rows = [row] if row else []
        names_columns = row is not None and names_only_columns(row.texts)
    if rows:
        yield rows


def _continues(text: str, first: _Row, names_columns: bool, line: Line, row: _Row | None) -> bool:
    if row:
        return row.separator == first.separator
    # A row may have only one cell filled.
    if first.separator == "  ":
        listed = bool(line.mark) and not first.line.mark
        return names_columns and (listed or line.indent > first.line.indent)
    ends_in_separator = text.startswith(first.separator, line.end)
    return (first.separator in line.text and ":" not in line.text) or ends_in_separator


def _row(text: str, line: Line) -> _Row | None:
    separator = next((mark for mark in _SEPARATORS if mark in line.text), None)
    if separator is None or (separator == "  " and line.mark == BOX):
        return None
    row = _split(text, line, separator)
    # "Name:<tab>value" is a form's field.
    if len(row.cells) < 2 or row.texts[0].endswith(":"):
        return None
    if separator == "  " and (
        max(map(len, row.texts)) > _LONGEST_ALIGNED_CELL or ": " in row.texts[0]
    ):
        return None
    return row


def _split(text: str, line: Line, separator: str) -> _Row:
    row = _Row(line, separator, [], [], [])
    start = line.start if line.mark else line.margin
    bounds = [found.span() for found in _SEPARATORS[separator].finditer(text, start, line.end)]
    for column, (end, next_start) in enumerate([*bounds, (line.end, line.end)]):
        stopping_point()
        written = text[start:end]
        if content := written.strip():
            start += len(written) - len(written.lstrip())
            row.cells.append((start, start + len(content)))
            row.columns.append(start - line.margin if separator == "  " else column)
            row.texts.append(content)
        start = next_start
    return row


def _body_cells(row: _Row, header: _Row | None) -> Iterator[Cell]:
    for place, (cell, column) in enumerate(zip(row.cells, row.columns, strict=True)):
        stopping_point()
        yield Cell(*cell, _header_cell(header, row, place, column) if header else None)


def _header_cell(header: _Row, row: _Row, place: int, column: int) -> Span | None:
    starts_alike = row.columns[0] >= header.columns[0]
    if starts_alike and len(row.cells) == len(header.cells):
        return header.cells[place]
    after = bisect_left(header.columns, column)
    if row.separator != "  ":
        return header.cells[after] if header.columns[after : after + 1] == [column] else None
    spare = len(row.cells) - len(header.cells)
    if spare > 0 and not starts_alike:  # The rows' names have no header.
        return header.cells[place - spare] if place >= spare else None
    beside = range(max(after - 1, 0), min(after + 1, len(header.cells)))
    return header.cells[min(beside, key=lambda index: abs(header.columns[index] - column))]
