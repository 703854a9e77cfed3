"""Rows of CSV and its like, whatever their separator."""

import csv
from collections.abc import Iterator
from itertools import count, starmap
from typing import TextIO

from notecoder.tables.rows import RawRow, Row, Table, TableError

_DELIMITERS = ",;\t|"
# Without a limit, an unclosed quote would take the rest of the file into memory.
_LONGEST_CELL = 2**24
_BAD_QUOTE = 'a quote is unclosed or misplaced. Inside a quoted cell, write "" for "'

csv.field_size_limit(_LONGEST_CELL)


def read_delimited(text: TextIO, table: Table) -> Iterator[Row]:
    def merit(delimiter: str) -> tuple[int, int, int]:
        """Under a wrong delimiter, a title or `;text` can pass for a header of one column."""
        header = headers[delimiter]
        return -len(table.missing(header.cells, table.columns)), -header.number, len(header.cells)

    headers = {d: header for d in _DELIMITERS if (header := _header(text, d, table))}
    if not headers:
        raise table.no_header()
    delimiter = max(headers, key=merit)
    _header(text, delimiter, table)  # Leaves the file at the first row.
    header = headers[delimiter]
    return table.body(header, _split(text, delimiter, header.number + 1, table))


def _header(text: TextIO, delimiter: str, table: Table) -> RawRow | None:
    text.seek(0)
    # Lenient, because quotes look misplaced under a wrong delimiter.
    rows = starmap(RawRow, enumerate(csv.reader(text, delimiter=delimiter), 1))
    try:
        return table.find_header(rows)
    except csv.Error:
        return None


def _split(text: TextIO, delimiter: str, first: int, table: Table) -> Iterator[RawRow]:
    last_line = ""
    # Strict, or one unclosed quote would silently swallow the rows after it.
    reader = csv.reader((last_line := line for line in text), delimiter=delimiter, strict=True)
    for number in count(first):
        lines_before = reader.line_num
        try:
            yield RawRow(number, next(reader))
        except StopIteration:
            return
        except csv.Error:
            # Only after one line whose quotes pair up is it known where the next row starts.
            if reader.line_num > lines_before + 1 or last_line.count('"') % 2:
                raise TableError(table.path, _BAD_QUOTE, number) from None
            yield RawRow(number, [c.strip('"') for c in last_line.split(delimiter)], _BAD_QUOTE)
