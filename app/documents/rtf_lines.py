"""The text that striprtf gives -> lines, by the marks that were put in its RTF."""

import re
from collections.abc import Iterator
from itertools import chain, repeat

from notecoder.documents.embedded_tables import TableRow, table_lines
from notecoder.documents.forms import EMPTY_BOX, TICKED_BOX
from notecoder.documents.lines import BULLET, Line
from notecoder.documents.table_spans import repeated
from notecoder.runtime.interruption import stopping_point

# Control characters, which stand for these on the way through striprtf.
_CELL, _ROW, BREAK_IN_CELL, _AS_ABOVE, _HEADER_ROW, BOX_AS_LIST_MARK = "\x01\x02\x03\x04\x05\x06"
_ROW_MARKS = str.maketrans("", "", _ROW + _AS_ABOVE + _HEADER_ROW)
# The tab after a list's mark parts no cells.
_LIST_MARK = re.compile(
    r"^[ \t]*+(?:[-•·▪◦o§\uf0a7\uf0b7]|([☐☒☑]|\(?\w{1,3}\)|\d{1,3}\.)) *+\t\s*+"
)


class RowMarks:
    """Follows a row's definition, which comes before its cells."""

    def __init__(self) -> None:
        self._is_header = False
        self._merged: set[int] = set()  # The cells that go on from the row above.
        self._defined = self._ended = 0

    def take_word(self, word: str) -> None:
        if word == "trowd":
            self._is_header, self._merged, self._defined = False, set(), 0
        elif word == "trhdr":
            self._is_header = True
        elif word == "clvmrg":
            self._merged.add(self._defined)
        elif word == "cellx":
            self._defined += 1

    def cell_end(self, is_nested: bool) -> str:
        is_merged = not is_nested and self._ended in self._merged
        self._ended += not is_nested
        return _AS_ABOVE * is_merged + _CELL

    def row_end(self, is_nested: bool) -> str:
        self._ended *= is_nested
        return _HEADER_ROW * (self._is_header and not is_nested) + _ROW


def rtf_lines(plain: str) -> Iterator[Line]:
    # Word offers a square as a bullet. It is an empty box only in a form that has a ticked one.
    plain = plain.replace(BOX_AS_LIST_MARK, EMPTY_BOX if TICKED_BOX in plain else "•")
    rows: list[TableRow] = []
    for line in plain.split("\n"):
        stopping_point()
        if _CELL in line:
            rows.append(_row(line, rows[-1] if rows else TableRow([])))
            continue
        yield from table_lines(rows)
        rows = []
        yield from (Line(part.rstrip()) for part in _paragraphs(line))
    yield from table_lines(rows)


def _row(line: str, above: TableRow) -> TableRow:
    texts = line.replace(_ROW, "").replace(_HEADER_ROW, "").removesuffix(_CELL).split(_CELL)
    cells = [
        repeated(upper) if text.strip() == _AS_ABOVE else _cell_lines(text)
        for text, upper in zip(texts, chain(above.cells, repeat(())), strict=False)
    ]
    return TableRow(cells, _HEADER_ROW in line)


def _cell_lines(cell: str) -> list[Line]:
    return [Line(" ".join(part.split())) for part in _paragraphs(cell) if part.strip()]


def _paragraphs(text: str) -> Iterator[str]:
    for part in text.translate(_ROW_MARKS).split(BREAK_IN_CELL):
        yield _LIST_MARK.sub(lambda mark: f"{mark[1]} " if mark[1] else BULLET, part)
