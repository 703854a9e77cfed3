"""An Excel 97 workbook -> its sheets, one in memory at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import time
from functools import partial
from io import StringIO
from typing import Any, BinaryIO

import xlrd

from notecoder.tables.sheets import Cell, Sheet, SheetRow, UnreadableWorkbook, text_cell

_EMPTY = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK, xlrd.XL_CELL_ERROR)
_LAST_DAY = 2_957_000  # In the year 9999.


def xls_sheets(file: BinaryIO) -> list[Sheet]:
    file.seek(0)
    with _refusing_damage():
        book = xlrd.open_workbook(
            file_contents=file.read(),
            logfile=StringIO(),  # It would otherwise write among the output.
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
        sheets = []
        for index, name in enumerate(book.sheet_names()):
            hidden = bool(book.sheet_by_index(index).visibility)
            book.unload_sheet(index)
            sheets.append(Sheet(name, hidden, partial(_rows, book, index)))
        return sheets


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Exception:  # xlrd lets errors of every kind escape from a damaged file.
        raise UnreadableWorkbook from None


def _rows(book: xlrd.Book, index: int) -> Iterator[SheetRow]:
    with _refusing_damage():
        sheet = book.sheet_by_index(index)
        book.unload_sheet(index)
        for row in range(sheet.nrows):
            kinds = enumerate(sheet.row_types(row))
            cells = {at: _cell(book, sheet, row, at) for at, kind in kinds if kind not in _EMPTY}
            hidden = row in sheet.rowinfo_map and bool(sheet.rowinfo_map[row].hidden)
            yield SheetRow(row + 1, cells, hidden, (row + 1) / sheet.nrows)


def _cell(book: xlrd.Book, sheet: xlrd.sheet.Sheet, row: int, column: int) -> Cell:
    cell = sheet.cell(row, column)
    font = book.xf_list[sheet.cell_xf_index(row, column)].font_index
    value: Any = cell.value
    if cell.ctype == xlrd.XL_CELL_TEXT:
        runs = [(0, font), *sheet.rich_text_runlist_map.get((row, column), [])]
        # Runs start at UTF-16 units, of which an emoji takes two.
        units = value.encode("utf_16_le", "surrogatepass")
        ends = [*(start for start, _ in runs[1:]), len(units)]
        return text_cell(
            (units[2 * start : 2 * end].decode("utf_16_le", "surrogatepass"), _strikes(book, font))
            for (start, font), end in zip(runs, ends, strict=True)
        )
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif cell.ctype == xlrd.XL_CELL_DATE and 0 <= value < _LAST_DAY:
        moment = xlrd.xldate_as_datetime(value, book.datemode)
        value = moment.date() if moment.time() == time() else moment
    return Cell(value, "wholly" if _strikes(book, font) else None)


def _strikes(book: xlrd.Book, font: int) -> bool:
    return any(found.struck_out for found in book.font_list[font : font + 1])
