"""An xlsx -> its sheets, streamed.

openpyxl's own streaming reader shows neither hidden rows nor struck words, and sets no limits.
"""

import re
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, time
from functools import partial
from typing import Any, BinaryIO, NamedTuple
from xml.etree.ElementTree import Element
from zipfile import BadZipFile, ZipFile

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from notecoder.tables.rows import LONGEST_ROW
from notecoder.tables.sheets import Cell, Sheet, SheetRow, UnreadableWorkbook, text_cell
from notecoder.tables.xlsx_parts import Parts, row_too_large, too_large

_MOST_SHARED_MB = 500
_MOST_SHEETS = 10_000
_TRUE = ("1", "true")
# Each run of a string opens with one of these, which XML cannot hold. It keeps the strings small.
_AS_ITS_CELL, _STRUCK, _STANDING = "\x01", "\x02", "\x03"
_RUN = re.compile("([\x01-\x03])([^\x01-\x03]*)")
_DAMAGE = (BadZipFile, zlib.error, EOFError, etree.XMLSyntaxError, NotImplementedError)


class _Style(NamedTuple):
    struck: bool = False
    is_date: bool = False


def xlsx_sheets(file: BinaryIO, size: int) -> list[Sheet]:
    with _refusing_damage():
        return _Workbook(Parts(ZipFile(file), size)).sheets


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, LookupError, ValueError):  # Their messages may quote a cell.
        raise UnreadableWorkbook from None


class _Workbook:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        main = dict(parts.related("").values())["officeDocument"]
        related = parts.related(main)
        self._epoch = WINDOWS_EPOCH
        self.sheets: list[Sheet] = []
        for record in parts.listing(main, "workbook/workbookPr", "sheets/sheet"):
            if record.get("date1904") in _TRUE:
                self._epoch = MAC_EPOCH
            if record.tag == "sheet":
                self._add_sheet(record, related[record.attrib["id"]][1])
        by_kind = dict(related.values())
        self._styles = _styles(parts, by_kind["styles"]) if "styles" in by_kind else []
        # One buffer, as a million short strings would each cost fifty bytes more.
        self._strings, self._string_ends = bytearray(), array("I", [0])
        if "sharedStrings" in by_kind:
            self._load_strings(by_kind["sharedStrings"])

    def _add_sheet(self, record: Element, part: str) -> None:
        if len(self.sheets) == _MOST_SHEETS:
            raise too_large(f"it has over {_MOST_SHEETS:,} sheets")
        if part in self._parts:
            self._parts.reserve(part)
        hidden = record.get("state", "visible") != "visible"
        self.sheets.append(Sheet(record.attrib["name"], hidden, partial(self._rows, part)))

    def _load_strings(self, part: str) -> None:
        if part not in self._parts:  # Some writers list it though they write none.
            return
        self._parts.reserve(part)
        if self._parts.size(part) > _MOST_SHARED_MB * 10**6:
            raise too_large(f"its text, which must be held whole, is over {_MOST_SHARED_MB} MB")
        for string, _ in self._parts.records(part, "si"):
            self._strings += _marked_runs(string).encode()
            self._string_ends.append(len(self._strings))

    def _rows(self, part: str) -> Iterator[SheetRow]:
        number = 0
        with _refusing_damage():
            for row, share_read in self._parts.records(part, "sheetData/row"):
                number = int(row.get("r", number + 1))
                hidden = row.get("hidden") in _TRUE or float(row.get("ht") or 1) == 0
                yield SheetRow(number, dict(self._cells(row)), hidden, share_read)

    def _cells(self, row: Element) -> Iterator[tuple[int, Cell]]:
        column = characters = 0
        for element in row.iterfind("c"):
            place = element.get("r")
            column = coordinate_to_tuple(place)[1] if place else column + 1
            if len(element):
                cell = self._cell(element)
                # Every cell of a row may refer to one huge string.
                if (characters := characters + len(str(cell.value))) > LONGEST_ROW:
                    raise row_too_large()
                yield column - 1, cell

    def _cell(self, cell: Element) -> Cell:
        index = int(cell.get("s") or 0)
        style = self._styles[index] if index < len(self._styles) else _Style()
        kind, written = cell.get("t", "n"), cell.findtext("v", "")
        if (inline := cell.find("is")) is not None:
            return _text(_marked_runs(inline), style)
        if not written or kind == "e":
            return Cell("")
        if kind == "s":
            start, end = self._string_ends[int(written)], self._string_ends[int(written) + 1]
            return _text(self._strings[start:end].decode(), style)
        if kind not in ("n", "b"):
            return _text(_AS_ITS_CELL + written, style)
        value = written in _TRUE if kind == "b" else self._number(written, style)
        return Cell(value, "wholly" if style.struck else None)

    def _number(self, written: str, style: _Style) -> Any:
        value: Any = written
        with suppress(ValueError, OverflowError):
            value = float(written)
            value = from_excel(value, self._epoch) if style.is_date else value
        return value.date() if isinstance(value, datetime) and value.time() == time() else value


def _styles(parts: Parts, part: str) -> list[_Style]:
    dates = {str(id) for id, code in BUILTIN_FORMATS.items() if is_date_format(code)}
    struck_fonts: list[bool] = []
    styles = []
    for record in parts.listing(part, "numFmts/numFmt", "fonts/font", "cellXfs/xf"):
        number_format = record.get("numFmtId", "")
        if record.tag == "font":
            struck_fonts.append(_strikes(record))
        elif record.tag == "xf":
            font = int(record.get("fontId", 0))
            styles.append(_Style(any(struck_fonts[font : font + 1]), number_format in dates))
        elif is_date_format(record.get("formatCode", "")[:255]):
            dates.add(number_format)
    return styles


def _strikes(font: Element) -> bool:
    return any(line.get("val", "1") in _TRUE for line in font.iterfind("strike"))


def _marked_runs(string: Element) -> str:
    runs = [_AS_ITS_CELL + (plain.text or "") for plain in string.iterfind("t")]
    for run in string.iterfind("r"):
        font = run.find("rPr")
        mark = _AS_ITS_CELL if font is None else _STRUCK if _strikes(font) else _STANDING
        runs.append(mark + run.findtext("t", ""))
    return "".join(runs)


def _text(marked_runs: str, style: _Style) -> Cell:
    return text_cell(
        (unescape(text), style.struck if mark == _AS_ITS_CELL else mark == _STRUCK)
        for mark, text in _RUN.findall(marked_runs)
    )
