"""RTF -> text. striprtf reads it, once what no reader would see has been taken out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import destinations, rtf_to_text, specialchars

from notecoder.documents.allowance import Allowance
from notecoder.documents.document import (
    Document,
    DocumentError,
    check_depth,
    check_length,
)
from notecoder.documents.embedded_tables import TableRow, table_lines
from notecoder.documents.lines import Line, laid_out
from notecoder.runtime.interruption import stopping_point
from notecoder.text.escapes import without_escapes

_TOKEN = re.compile(
    r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+", re.S | re.ASCII
)
_BINARY = re.compile(rb"\\\\|\\bin(\d{1,10}) ?")
_OMITTING = {"v": "v", "deleted": "deleted", "strike": "strike", "striked": "strike"}
# List numbers, text boxes and the plain form of \upr are text, though striprtf passes them over.
_UNREAD = (destinations | {"shprslt"}) - {"pntext", "upr", "shptxt"}
_DECODING = frozenset({"u", "uc", "f", "deff", "ansicpg"})
# Control characters, which stand for a table's parts on the way through striprtf.
_CELL, _ROW, _BREAK_IN_CELL = "\x01", "\x02", "\x03"


@dataclass(frozen=True)
class _Group:
    destination: str = ""  # The one that makes it unread, or "".
    omitted: frozenset[str] = frozenset()
    in_copy: bool = False  # A text box is written twice.


def without_binary(data: bytes, allowance: Allowance) -> bytes:
    """RTF may hold a picture's raw bytes, which no charset decodes. Other data is left alone."""
    if not data.startswith(b"{\\rtf") or b"\\bin" not in data:
        return data
    kept, at = [], 0
    while found := _BINARY.search(data, at):
        kept.append(data[at : found.start() if found[1] else found.end()])
        allowance.spend()
        at = found.end() + int(found[1] or 0)
    return b"".join([*kept, data[at:]])


def read_rtf(text: str, allowance: Allowance) -> Document:
    if not text.lstrip().startswith("{\\rtf"):
        raise DocumentError("It is not RTF, which opens with {\\rtf.")
    visible = _Visible(text.strip(), allowance)
    try:
        plain = rtf_to_text(visible.rtf(), errors="replace")
    except (LookupError, ValueError, TypeError, OverflowError):
        raise DocumentError("The RTF has a character or a code page that is not valid.") from None
    plain = without_escapes(plain)
    check_length(len(plain))
    return Document(laid_out(_lines(plain))).noting("omitted_text" if visible.omitted else None)


class _Visible:
    """striprtf knows no hidden or deleted text, and is slow on pictures, links and font tables."""

    def __init__(self, source: str, allowance: Allowance) -> None:
        self.omitted = False
        self._groups: list[_Group] = []
        self._kept: list[str] = []
        self._charsets: dict[str, str] = {}
        self._font = ""
        self._in_table = False
        self._line_is_omitted = self._line_has_text = False
        self._characters = 0
        for count, token in enumerate(_TOKEN.finditer(source)):
            allowance.spend()
            if count and not self._groups:
                raise DocumentError("The RTF goes on after its end. Send one note at a time.")
            self._take(token[0], token[1], token[2] or "")
        if self._groups:
            raise DocumentError("The RTF is cut short: a brace is never closed.")

    def rtf(self) -> str:
        fonts = "".join(rf"{{\f{f}\fcharset{charset} x;}}" for f, charset in self._charsets.items())
        return rf"{{\rtf1{{\fonttbl{fonts}}}{''.join(self._kept)}}}"

    def _take(self, token: str, word: str | None, number: str) -> None:
        if token == "{":
            self._groups.append(self._groups[-1] if self._groups else _Group())
            check_depth(len(self._groups))
            self._kept.append(token)
        elif token == "}":
            self._groups.pop()
            self._kept.append(token)
        elif token in ("\\\n", "\\\r"):
            self._control("par", "")
        elif word or token == "\\*":
            self._control(word or "*", number)
        elif not self._groups[-1].destination:
            self._show(token.replace("\r", "").replace("\n", ""))

    def _control(self, word: str, number: str) -> None:
        group = self._groups[-1]
        if word == "shptxt" and not group.in_copy:
            self._groups[-1] = replace(group, destination="")
        elif word == "*" or word in _UNREAD:
            in_copy = group.in_copy or word == "shprslt" or word.startswith(("header", "footer"))
            self._groups[-1] = _Group(word, group.omitted, in_copy)
        elif group.destination == "fonttbl":
            self._font = number if word == "f" else self._font
            if word == "fcharset" and self._font.isdigit() and number.isdigit():
                self._charsets[self._font] = number
        elif word in ("cell", "nestcell") and not group.destination:
            self._kept.append(_CELL)
        elif word == "nestrow" or (word == "row" and not group.destination):
            self._kept.append(_ROW + r"\par ")
            self._in_table = word == "nestrow"
        elif not group.destination:
            self._format(group, word, number)

    def _format(self, group: _Group, word: str, number: str) -> None:
        if word in _OMITTING:
            change = frozenset.difference if number == "0" else frozenset.union
            self._groups[-1] = replace(group, omitted=change(group.omitted, [_OMITTING[word]]))
        elif word == "plain":
            self._groups[-1] = replace(group, omitted=frozenset())
        elif word in ("trowd", "intbl", "pard"):
            self._in_table = word != "pard"
        elif word in ("par", "line", "page", "sect"):
            # A line that is struck out whole must not leave a blank one, which ends a list.
            if self._line_has_text or not self._line_is_omitted:
                self._kept.append(_BREAK_IN_CELL if self._in_table else r"\par ")
            self._line_is_omitted = self._line_has_text = False
        elif word == "u" or word in specialchars:
            self._show(f"\\{word}{number} ")
        elif word in _DECODING:
            self._kept.append(f"\\{word}{number} ")

    def _show(self, text: str) -> None:
        if self._groups[-1].omitted:
            if text.strip():
                self.omitted = self._line_is_omitted = True
        elif text:
            self._line_has_text = True
            self._kept.append(text)
            # Halved, since each \u may be followed by a stand-in that is not shown.
            self._characters += 1 if text.startswith("\\") else len(text)
            check_length(self._characters // 2)


def _lines(plain: str) -> Iterator[Line]:
    rows: list[TableRow] = []
    for line in plain.split("\n"):
        stopping_point()
        if _CELL in line:
            cells = line.replace(_ROW, "").removesuffix(_CELL).split(_CELL)
            rows.append(TableRow([_cell_lines(cell) for cell in cells]))
            continue
        yield from table_lines(rows)
        rows = []
        yield from (Line(part.rstrip()) for part in line.replace(_ROW, "").split(_BREAK_IN_CELL))
    yield from table_lines(rows)


def _cell_lines(cell: str) -> list[Line]:
    return [Line(" ".join(part.split())) for part in cell.split(_BREAK_IN_CELL) if part.strip()]
