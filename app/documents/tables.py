"""Rows of a user's table: CSV, TSV, JSON Lines or xlsx, as a spreadsheet saves it."""

import codecs
import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from app.errors import UserError

_SAMPLE_BYTES = 2**20
_HEADER_WITHIN_ROWS = 50
_DELIMITERS = ",;\t|"
# xlsx is a zip file, and xls a compound document.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

csv.field_size_limit(2**31 - 1)  # The default is shorter than a long note.

_NumberedCells = Iterator[tuple[int, Sequence[Any]]]


class TableError(UserError):
    def __init__(self, path: Path, cause: str, row: int | None = None) -> None:
        super().__init__(f"{path}, row {row}: {cause}." if row else f"{path}: {cause}.")


@dataclass(frozen=True)
class Row:
    """`number` counts from 1 as a spreadsheet does, title and header rows included.

    `cells` has every column that was asked for, with "" where there is no value. JSON and xlsx
    values keep their type, so that a caller can refuse a code that was stored as a number.
    """

    number: int
    cells: dict[str, Any]

    def text(self, column: str) -> str:
        """The cell as a spreadsheet shows it. A JSON list is joined with semicolons."""
        value = self.cells[column]
        if isinstance(value, list):
            return "; ".join(map(str, value))
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """Stream the rows that are not wholly empty. Case and spacing in column names don't matter."""
    columns = _Columns(path, required, optional)
    try:
        with path.open("rb") as file:
            sample = file.read(_SAMPLE_BYTES)
        if sample.startswith(_WORKBOOK_SIGNATURES):
            yield from _read_workbook(columns)
            return
        with path.open(encoding=_encoding(path, sample), newline="") as text:
            is_json = text.read(1024).lstrip().startswith(("{", "[{", "[\n", "[\r"))
            text.seek(0)
            yield from (_read_json_lines if is_json else _read_delimited)(text, columns)
    except OSError as error:
        raise TableError(path, f"it cannot be read ({error.strerror})") from None
    except UnicodeError:
        raise TableError(path, "it mixes text encodings. Save it as UTF-8") from None
    except CalamineError:
        raise TableError(path, "it is not a readable workbook. Save it as xlsx or CSV") from None


@dataclass(frozen=True)
class _Columns:
    path: Path
    required: Sequence[str]
    optional: Sequence[str]

    def missing(self, names: Iterable[Any]) -> list[str]:
        present = set(map(_fold, names))
        return [column for column in self.required if _fold(column) not in present]

    def positions(self, names: Iterable[Any], row: int) -> dict[str, int | None]:
        folded = list(map(_fold, names))
        positions = {}
        for column in (*self.required, *self.optional):
            if folded.count(name := _fold(column)) > 1:
                raise TableError(self.path, f"two columns are named '{column}'", row)
            positions[column] = folded.index(name) if name in folded else None
        return positions

    def find_header(self, rows: _NumberedCells) -> tuple[int, Sequence[Any]] | None:
        """Consumes `rows` up to the header, so that titles above it are passed over."""
        first_rows = islice(rows, _HEADER_WITHIN_ROWS)
        return next((row for row in first_rows if not self.missing(row[1])), None)

    def no_header(self) -> TableError:
        names = " and ".join(f"'{column}'" for column in self.required)
        return TableError(self.path, f"found no header row that names the columns {names}")


def _read_workbook(columns: _Columns) -> Iterator[Row]:
    """Reads the first sheet that has the columns. A workbook cannot be streamed."""
    with columns.path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    for name in workbook.sheet_names:
        cells = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
        rows: _NumberedCells = enumerate(cells, 1)
        if header := columns.find_header(rows):
            return _read_body(rows, header, columns)
    raise columns.no_header()


def _read_delimited(text: TextIO, columns: _Columns) -> Iterator[Row]:
    for delimiter in _DELIMITERS:
        text.seek(0)
        # Lenient, because quotes look misplaced under a wrong delimiter.
        if header := columns.find_header(enumerate(csv.reader(text, delimiter=delimiter), 1)):
            return _read_body(_split(text, delimiter, header[0], columns.path), header, columns)
    raise columns.no_header()


def _split(text: TextIO, delimiter: str, number: int, path: Path) -> _NumberedCells:
    try:
        # Strict, or one unclosed quote would silently swallow the rows after it.
        for cells in csv.reader(text, delimiter=delimiter, strict=True):
            number += 1
            yield number, cells
    except csv.Error:
        cause = 'a quote is unclosed or misplaced. Inside a quoted cell, write "" for "'
        raise TableError(path, cause, number + 1) from None


def _read_body(
    rows: _NumberedCells, header: tuple[int, Sequence[Any]], columns: _Columns
) -> Iterator[Row]:
    header_number, names = header
    positions = columns.positions(names, header_number)
    for number, cells in rows:
        if not _is_empty(cells[len(names) :]):
            cause = "it has more cells than the header. Quote any cell that holds the separator"
            raise TableError(columns.path, cause, number)
        if not _is_empty(cells) and cells != names:  # Joined exports repeat their header.
            yield _row(number, cells, positions)


def _read_json_lines(text: TextIO, columns: _Columns) -> Iterator[Row]:
    first = True
    for number, line in enumerate(text, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise TableError(columns.path, "JSON Lines needs one whole object a line", number)
        # Exporters leave out empty values, so only the first object stands in for a header.
        if first and (missing := columns.missing(record)):
            raise TableError(columns.path, f"it has no '{missing[0]}'", number)
        first = False
        yield _row(number, list(record.values()), columns.positions(record, number))


def _row(number: int, cells: Sequence[Any], positions: dict[str, int | None]) -> Row:
    filled: dict[int | None, Any] = {at: cell for at, cell in enumerate(cells) if cell is not None}
    return Row(number, {column: filled.get(at, "") for column, at in positions.items()})


def _is_empty(cells: Sequence[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)


def _fold(name: Any) -> str:
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def _encoding(path: Path, sample: bytes) -> str:
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rpartition(b" ")[0]  # The cut may have split a character.
    match = charset_normalizer.from_bytes(sample, cp_isolation=["utf_8", "cp1252"]).best()
    if match is None:
        raise TableError(path, "it is not CSV, TSV, JSON Lines or xlsx. Save it as UTF-8 CSV")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding
