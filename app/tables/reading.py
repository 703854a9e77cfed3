"""Rows of a user's table: CSV, TSV, JSON Lines or xlsx, as a spreadsheet saves it."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, starmap
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from notecoder.tables.delimited import read_delimited
from notecoder.tables.rows import (
    HEADER_WITHIN_ROWS,
    MissingColumns,
    RawRow,
    Row,
    Table,
    TableError,
)

__all__ = ["TABLE_SUFFIXES", "MissingColumns", "Row", "TableError", "read_table", "scan_table"]

_JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
TABLE_SUFFIXES = frozenset([".csv", ".tsv", ".tab", ".psv", ".xlsx", ".xls", *_JSON_LINES_SUFFIXES])
_SAMPLE_BYTES = 2**20
# xlsx is a zip file, and xls a compound document.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_AN_OBJECT = "JSON Lines needs one whole object a line"
_MIXED_ENCODINGS = "it mixes text encodings. Save it as UTF-8"
_BROKEN_CHARACTER = "it holds a broken character, or one in another encoding. Save it as UTF-8"
_SURROGATE = re.compile("[\ud800-\udfff]")
_JSON_AS_WRITTEN = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """Stream the rows that are not wholly empty. Case and spacing in column names don't matter."""
    for row in _rows(Table(path, required, optional, archive=False)):
        if row.fault:
            raise TableError(path, row.fault, row.number)
        yield row


def scan_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """As `read_table`, for an archive, where one bad row must not cost the rest.

    A bad row comes with its `fault`, and only those cells that can be trusted. Every sheet with
    the columns is read, and a JSON number is the text that was written.
    """
    for row in _rows(Table(path, required, optional, archive=True)):
        broken = {name: "" for name, cell in row.cells.items() if _is_broken(cell)}
        yield replace(row, cells=row.cells | broken, fault=_BROKEN_CHARACTER) if broken else row


def _is_broken(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.isascii() and bool(_SURROGATE.search(cell))


def _rows(table: Table) -> Iterator[Row]:
    path = table.path
    try:
        with path.open("rb") as file:
            sample = file.read(_SAMPLE_BYTES)
        is_workbook = sample.startswith(_WORKBOOK_SIGNATURES)
        yield from _read_workbook(table) if is_workbook else _read_text(table, sample)
    except OSError as error:
        raise TableError(path, f"it cannot be read ({error.strerror})") from None
    except UnicodeError:
        raise TableError(path, _MIXED_ENCODINGS) from None
    except CalamineError:
        raise TableError(path, "it is not a readable workbook. Save it as xlsx or CSV") from None


def _read_workbook(table: Table) -> Iterator[Row]:
    """A workbook cannot be streamed."""
    with table.path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    names, found = workbook.sheet_names, False
    for place, name in enumerate(names):
        cells = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
        rows = starmap(RawRow, enumerate(cells, 1))
        if header := table.find_header(rows):
            found = True
            for row in table.body(header, rows):
                share_read = (place + row.number / len(cells)) / len(names)
                yield replace(row, sheet=name if len(names) > 1 else None, share_read=share_read)
            if not table.archive:
                break
    if not found:
        raise table.no_header()


def _read_text(table: Table, sample: bytes) -> Iterator[Row]:
    path, encoding = table.path, _encoding(table, sample)
    # Either way a bad byte becomes a lone surrogate, which marks its cell.
    marking = "surrogatepass" if encoding == "utf_16" else "surrogateescape"
    with path.open(
        encoding=encoding, errors=marking if table.archive else None, newline=""
    ) as text:
        opening, size = text.read(1024).lstrip(), path.stat().st_size
        if re.match(r"\[\s*\{", opening):
            raise TableError(path, _NOT_AN_OBJECT, 1)
        is_json = opening.startswith("{") or path.suffix.lower() in _JSON_LINES_SUFFIXES
        for row in (_read_json_lines if is_json and opening else read_delimited)(text, table):
            yield replace(row, share_read=cast(BinaryIO, text.buffer).tell() / size)


def _read_json_lines(text: TextIO, table: Table) -> Iterator[Row]:
    text.seek(0)
    decoder = _JSON_AS_WRITTEN if table.archive else json.JSONDecoder()
    records = ((n, _object(line, decoder)) for n, line in enumerate(text, 1) if line.strip())
    # Exporters leave out empty values, so only the first objects stand in for a header.
    first = list(islice(records, HEADER_WITHIN_ROWS if table.archive else 1))
    if all(table.missing(record or {}) for _, record in first):
        number, record = first[0]
        if record is None:
            raise TableError(table.path, _NOT_AN_OBJECT, number)
        raise MissingColumns(table.path, f"it has no '{table.missing(record)[0]}'", number)
    for number, record in chain(first, records):
        if record is None:
            yield table.row(number, [], {}, _NOT_AN_OBJECT)
        else:
            yield table.row(number, list(record.values()), *table.positions(record))


def _object(line: str, decoder: json.JSONDecoder) -> dict[str, Any] | None:
    try:
        record = decoder.decode(line.removeprefix("\ufeff"))  # As in exports that were joined.
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _encoding(table: Table, sample: bytes) -> str:
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rpartition(b" ")[0]  # The cut may have split a character.
    if table.archive:
        return "utf_8_sig" if _is_mostly_utf_8(sample) else "cp1252"
    match = charset_normalizer.from_bytes(sample, cp_isolation=["utf_8", "cp1252"]).best()
    if match is None:
        raise TableError(table.path, "it is not CSV, TSV, JSON Lines or xlsx. Save it as UTF-8 CSV")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _is_mostly_utf_8(sample: bytes) -> bool:
    """One stray byte would otherwise have every other note refused, or read as Windows-1252."""
    text = sample.decode("utf_8", "ignore")
    stray = len(sample) - len(text.encode())
    sound = len(text) - len(text.encode("ascii", "ignore"))
    return stray <= sound
