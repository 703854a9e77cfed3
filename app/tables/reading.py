"""Rows of a user's table: CSV, TSV, JSON Lines or a workbook, as a spreadsheet saves it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from notecoder.tables.delimited import read_delimited
from notecoder.tables.json_lines import NOT_AN_OBJECT, read_json_lines
from notecoder.tables.rows import LONGEST_ROW, MissingColumns, Row, Table, TableError
from notecoder.tables.sheets import UnreadableWorkbook
from notecoder.tables.workbooks import read_sheets
from notecoder.text.decoding import MARK_ERRORS, decode

__all__ = [
    "TABLE_SUFFIXES",
    "MissingColumns",
    "Row",
    "TableError",
    "read_table",
    "rows_of",
    "scan_table",
]

_JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
TABLE_SUFFIXES = frozenset([".csv", ".tsv", ".tab", ".psv", ".xlsx", ".xls", *_JSON_LINES_SUFFIXES])
_ZIP, _COMPOUND_DOCUMENT = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NOT_A_TABLE = "it is not CSV, TSV, JSON Lines or xlsx. Save it as UTF-8 CSV"
_BROKEN_CHARACTER = "it holds a broken character, or mixes encodings. Save it as UTF-8"
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """Stream the rows that are not wholly empty. Case and spacing in column names don't matter."""
    for row in rows_of(Table(path, required, optional, archive=False)):
        if row.fault:
            raise TableError(path, row.fault, row.number, row.sheet)
        yield row


def scan_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), id_column: str = "id"
) -> Iterator[Row]:
    """As `read_table`, for an archive, where one bad row must not cost the rest.

    A bad row comes with its `fault`, and only those cells that can be trusted. A JSON number is
    the text that was written.
    """
    return rows_of(Table(path, required, optional, archive=True, id_column=id_column))


def rows_of(table: Table) -> Iterator[Row]:
    try:
        with table.path.open("rb") as file:
            for row in _read(file, table):
                if broken := {name: "" for name, cell in row.cells.items() if _is_broken(cell)}:
                    row = replace(row, cells=row.cells | broken, fault=_BROKEN_CHARACTER)
                yield row
    except OSError as error:
        raise TableError(table.path, f"it cannot be read ({error.strerror})") from None
    except UnreadableWorkbook as error:
        raise TableError(table.path, str(error)) from None


def _is_broken(cell: Any) -> bool:
    if isinstance(cell, list):
        return any(_is_broken(line) for line in cell if isinstance(line, str))
    return isinstance(cell, str) and not cell.isascii() and bool(_SURROGATE.search(cell))


def _read(file: BinaryIO, table: Table) -> Iterator[Row]:
    signature, size = file.read(len(_ZIP)), table.path.stat().st_size
    file.seek(0)
    # The workbook libraries are slow to import, and most runs need neither.
    if signature == _ZIP:
        from notecoder.tables.xlsx import xlsx_sheets

        return read_sheets(xlsx_sheets(file, size), table)
    if signature == _COMPOUND_DOCUMENT:
        from notecoder.tables.xls import xls_sheets

        return read_sheets(xls_sheets(file), table)
    return _read_text(file, size, table)


def _read_text(file: BinaryIO, size: int, table: Table) -> Iterator[Row]:
    pieces = decode(file, errors=MARK_ERRORS)
    first = next(pieces, "")
    opening = first[:1024].lstrip()
    if opening[:16].count("\0") > 1:  # A picture, or UTF-16 with no byte order mark.
        raise TableError(table.path, _NOT_A_TABLE)
    if re.match(r"\[\s*\{", opening):
        raise TableError(table.path, NOT_AN_OBJECT, 1)
    is_json = opening.startswith("{") or table.path.suffix.lower() in _JSON_LINES_SUFFIXES
    lines = _lines(chain([first], pieces), table.path)
    for row in (read_json_lines if is_json and opening else read_delimited)(lines, table):
        yield replace(row, share_read=file.tell() / size)


def _lines(pieces: Iterator[str], path: Path) -> Iterator[str]:
    last = ""
    for piece in pieces:
        # The last line may be unfinished, even between the two characters of its end.
        *lines, last = StringIO(last + piece, newline="").readlines() or [""]
        yield from lines
        if len(last) > LONGEST_ROW:
            raise TableError(path, f"a line is over {LONGEST_ROW:,} characters long")
    if last:
        yield last
