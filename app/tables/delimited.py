"""Rows of CSV and its like, whatever their separator."""

import csv
from collections.abc import Iterator
from copy import copy
from itertools import count, tee

from notecoder.tables.line_breaks import LineBreaks, is_row_count
from notecoder.tables.rows import (
    LONGEST_ROW,
    MissingColumns,
    RawRow,
    Row,
    Table,
    TableError,
    is_empty,
    repeats,
)

_DELIMITERS = ",;\t|"
_MOST_LINES_IN_A_ROW = 2**20
_BAD_QUOTE = 'a quote is unclosed or misplaced. Inside a quoted cell, write "" for "'
_TOO_MANY_CELLS = "it has more cells than the header. Quote any cell that holds the separator"

csv.field_size_limit(LONGEST_ROW)


def read_delimited(lines: Iterator[str], table: Table) -> Iterator[Row]:
    delimiter, header, lines = _layout(lines, table)
    positions = table.positions_under(header)
    main = positions[table.required[0]]
    breaks = LineBreaks(delimiter, header, main, positions.get(table.id_column))
    rows = _split(lines, delimiter, header, table)
    filled = (r for r in rows if not is_empty(r.cells) and not repeats(r.cells, header.cells))
    if not table.archive:  # Stored outputs have an error row for it, and must still resume.
        filled = (r for r in filled if not is_row_count(r))
    for row in breaks.with_broken_rows_marked(filled):
        fault = row.fault
        if not is_empty(row.cells[len(header.cells) :]):
            fault = fault or _TOO_MANY_CELLS
        # In a row that was split wrongly, any longer or later cell may be a piece of a note.
        trusted = [c if len(c.split()) == 1 else None for c in row.cells[:main]] if fault else None
        yield table.row(row.number, row.cells if trusted is None else trusted, positions, fault)


def _layout(lines: Iterator[str], table: Table) -> tuple[str, RawRow, Iterator[str]]:
    """The delimiter, the header, and the lines below it."""
    (start,) = tee(lines, 1)
    found = []
    for delimiter in _DELIMITERS:
        rest = copy(start)
        if header := _header(rest, delimiter, table):
            found.append((delimiter, header, rest))
    if not found:
        raise MissingColumns(table.path, table.no_header)

    def fit(header: RawRow) -> tuple[int, int, int]:
        """Under a wrong delimiter, a title or `;text` can pass for a header of one column."""
        return -len(table.missing(header.cells, table.columns)), -header.number, len(header.cells)

    return max(found, key=lambda layout: fit(layout[1]))


def _header(lines: Iterator[str], delimiter: str, table: Table) -> RawRow | None:
    taken = _Taken(lines)
    # Lenient, because quotes look misplaced under a wrong delimiter.
    reader = csv.reader(taken, delimiter=delimiter)
    try:
        return table.find_header(RawRow(number, cells) for number, cells in enumerate(reader, 1))
    except csv.Error:
        return None


def _split(lines: Iterator[str], delimiter: str, header: RawRow, table: Table) -> Iterator[RawRow]:
    taken = _Taken(lines)
    # Strict, or one unclosed quote would silently swallow the rows after it.
    reader = csv.reader(taken, delimiter=delimiter, strict=True)
    for number in count(header.number + 1):
        taken.clear()
        try:
            yield RawRow(number, next(reader), written="".join(taken.lines))
        except StopIteration:
            return
        except csv.Error:
            line, *others = taken.lines
            # Only after one line whose quotes pair up is it known where the next row starts.
            if others or line.count('"') % 2:
                raise TableError(table.path, _BAD_QUOTE, number) from None
            cells = line.rstrip("\r\n").split(delimiter)
            if delimiter == "\t" and len(cells) == len(header.cells):
                yield RawRow(number, cells)  # Plain TSV, in which a quote is only a character.
            else:
                yield RawRow(number, [cell.strip('"') for cell in cells], _BAD_QUOTE)


class _Taken:
    """Keeps the lines that a reader takes, and stops an unclosed quote from taking them all."""

    def __init__(self, source: Iterator[str]) -> None:
        self._source = source
        self.clear()

    def clear(self) -> None:
        self.lines: list[str] = []
        self._characters = 0

    def __iter__(self) -> "_Taken":
        return self

    def __next__(self) -> str:
        self.lines.append(line := next(self._source))
        self._characters += len(line)
        if self._characters > LONGEST_ROW or len(self.lines) > _MOST_LINES_IN_A_ROW:
            raise csv.Error
        return line
