"""A workbook's sheets -> rows, with a fault for whatever is hidden, struck out or passed over."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

from notecoder.tables.rows import (
    HEADER_WITHIN_ROWS,
    MissingColumns,
    RawRow,
    Row,
    Table,
    fold,
    is_empty,
    repeats,
)
from notecoder.tables.sheets import Sheet, SheetRow

_log = logging.getLogger("notecoder")

_HIDDEN_SHEET = "its sheet is hidden. Unhide the sheet, or delete it"
_HIDDEN_ROW = "it is hidden or filtered out. Show the row, or delete it"
_STRUCK = "'{}' is struck out. Delete the row, or take the line off"
_STRAY = "its only cells lie outside the header's columns. Move them, or delete the row"
_OTHER_TABLE = "this sheet was not read: {}. Rename its columns, or hide it if it is not wanted"
_AN_ASIDE = re.compile(
    "readme|about|cover|info|instructions|summary|totals|pivot|lookups?|lists|legend|key|"
    "(data)?dictionary|metadata|parameters"
)
_LONGEST_IN_AN_ASIDE = 200


def read_sheets(sheets: Sequence[Sheet], table: Table) -> Iterator[Row]:
    headers = [_header(sheet, table) for sheet in sheets]
    if not any(headers):
        raise MissingColumns(table.path, table.no_header)
    narrowest = min((header for header in headers if header), key=lambda row: len(row.cells))
    covers = []
    for place, (sheet, header) in enumerate(zip(sheets, headers, strict=True)):
        name = sheet.name if len(sheets) > 1 else None
        if header:
            for row in _body(sheet, header, table):
                yield replace(row, sheet=name, share_read=(place + row.share_read) / len(sheets))
        elif not sheet.hidden and (first := next(_filled(sheet), None)):
            if _may_hold_rows(sheet, first, narrowest):
                row = table.row(first.number, [], {}, _OTHER_TABLE.format(table.no_header))
                yield replace(row, sheet=name, share_read=(place + 1) / len(sheets))
            else:
                covers.append(sheet.name)
    for name in covers:
        _log.warning("%s, sheet '%s': it lacks the columns, and was not read.", table.path, name)


def _may_hold_rows(sheet: Sheet, first: SheetRow, header: RawRow) -> bool:
    """Of a sheet without the columns."""
    if all(len(row.cells) < min(len(header.cells), 2) for row in _filled(sheet)):
        return False
    if not _AN_ASIDE.fullmatch(fold(sheet.name)):
        return True
    # "Summary" may yet hold discharge summaries.
    shared = {fold(cell.value) for cell in first.cells.values()} & set(map(fold, header.cells))
    cells = (cell for row in _filled(sheet) for cell in row.cells.values())
    return any(shared) or any(len(str(cell.value)) > _LONGEST_IN_AN_ASIDE for cell in cells)


def _filled(sheet: Sheet) -> Iterator[SheetRow]:
    for row in sheet.rows():
        if cells := {at: cell for at, cell in row.cells.items() if not is_empty([cell.value])}:
            yield row._replace(cells=cells)


def _values(row: SheetRow, width: int) -> list[Any]:
    values = [""] * width
    for at, cell in row.cells.items():
        if at < width:
            values[at] = cell.value
    return values


def _header(sheet: Sheet, table: Table) -> RawRow | None:
    first_rows = islice(_filled(sheet), HEADER_WITHIN_ROWS)
    for row in takewhile(lambda row: row.number <= HEADER_WITHIN_ROWS, first_rows):
        if not table.missing(cell.value for cell in row.cells.values()):
            return RawRow(row.number, _values(row, max(row.cells) + 1))
    return None


def _body(sheet: Sheet, header: RawRow, table: Table) -> Iterator[Row]:
    positions = table.positions_under(header, sheet.name)
    width = len(header.cells)
    for row in _filled(sheet):
        if row.number <= header.number or repeats(values := _values(row, width), header.cells):
            continue
        struck = {name: row.cells[at].struck for name, at in positions.items() if at in row.cells}
        faults = [
            *[_HIDDEN_SHEET] * sheet.hidden,
            *[_HIDDEN_ROW] * row.hidden,
            *[_STRAY] * (min(row.cells) >= width),
            *(_STRUCK.format(name) for name, how in struck.items() if how == "wholly"),
        ]
        read = table.row(row.number, values, positions, faults[0] if faults else None)
        yield replace(read, share_read=row.share_read, omits_text="partly" in struck.values())
