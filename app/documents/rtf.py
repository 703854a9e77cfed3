"""RTF -> text. striprtf reads it, once what no reader would see has been taken out."""

import re
from dataclasses import dataclass, replace

from striprtf.striprtf import destinations, rtf_to_text, specialchars

from notecoder.documents.allowance import Allowance
from notecoder.documents.document import (
    Document,
    DocumentError,
    check_depth,
    check_length,
)
from notecoder.documents.forms import EMPTY_BOX, symbol, symbol_font
from notecoder.documents.lines import laid_out
from notecoder.documents.rtf_fields import Field
from notecoder.documents.rtf_lines import BOX_AS_LIST_MARK, BREAK_IN_CELL, RowMarks, rtf_lines
from notecoder.text.escapes import without_escapes

_TOKEN = re.compile(
    r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+", re.S | re.ASCII
)
_CHARACTER = re.compile(r"\\'([0-9a-fA-F]{2})|\\u(-?\d+)|(.)", re.ASCII)
_BINARY = re.compile(rb"\\\\|\\bin(\d{1,10}) ?")
_OMITTING = {"v": "v", "deleted": "deleted", "strike": "strike", "striked": "strike"}
# List numbers, text boxes and the plain form of \upr are text, though striprtf passes them over.
_LIST_MARKS = ("pntext", "listtext")
_UNREAD = (destinations | {"shprslt"}) - {*_LIST_MARKS, "upr", "shptxt"}
_BREAKS = ("par", "line", "page", "sect")
_DECODING = frozenset({"u", "uc", "f", "deff", "ansicpg"})


@dataclass(frozen=True)
class _Group:
    destination: str = ""  # The one that makes it unread, or "".
    omitted: frozenset[str] = frozenset()
    in_copy: bool = False  # A text box is written twice.
    in_list_mark: bool = False
    symbol_font: str = ""
    field: Field | None = None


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
    return Document(laid_out(rtf_lines(plain))).noting("omitted_text" if visible.omitted else None)


def _character_number(rtf: str) -> int:
    """Of one character, however it is written. 0 for anything else."""
    if not (found := _CHARACTER.fullmatch(rtf)):
        return 0
    escaped, unicode, plain = found.groups()
    return int(escaped, 16) if escaped else int(unicode) % 0x10000 if unicode else ord(plain)


class _Visible:
    """striprtf knows no hidden or deleted text, and is slow on pictures, links and font tables."""

    def __init__(self, source: str, allowance: Allowance) -> None:
        self.omitted = False
        self._groups: list[_Group] = []
        self._kept: list[str] = []
        self._charsets: dict[str, str] = {}
        self._symbol_fonts: dict[str, str] = {}
        self._font = self._last_text = ""
        self._row = RowMarks()
        self._in_table = False
        self._line_is_omitted = self._line_has_text = False
        self._characters = self._last_text_at = 0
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
            self._end_group()
            self._kept.append(token)
        elif token in ("\\\n", "\\\r"):
            self._control("par", "")
        elif word or token == "\\*":
            self._control(word or "*", number)
        else:
            self._text(token.replace("\r", "").replace("\n", ""))

    def _end_group(self) -> None:
        field = self._groups[-1].field
        ends_field = field and (len(self._groups) == 1 or self._groups[-2].field is not field)
        if field and ends_field and not (field.has_result or field.is_omitted):
            if (drawn := field.drawn(self._last_text)).startswith((":", " ")):
                self._drop_last_spaces()
            self._show(drawn)
        self._groups.pop()

    def _drop_last_spaces(self) -> None:
        if self._last_text:
            self._kept[self._last_text_at] = self._last_text.rstrip()

    def _text(self, text: str) -> None:
        group = self._groups[-1]
        if group.destination == "fonttbl":
            if font := symbol_font(text):
                self._symbol_fonts[self._font] = font
        elif not group.destination:
            self._show(self._as_drawn(text) if group.symbol_font else text)
        elif group.field:
            group.field.take_text(group.destination, text)
            group.field.is_omitted |= bool(group.omitted) and group.destination == "fldinst"

    def _as_drawn(self, text: str) -> str:
        """Only a lone character. Whole words in a symbol font are a writer's slip."""
        group, written = self._groups[-1], text.strip()
        if not (drawn := symbol(group.symbol_font, _character_number(written))):
            return text
        if group.in_list_mark:
            drawn = {EMPTY_BOX: BOX_AS_LIST_MARK, "✓": "•"}.get(drawn, drawn)
        # What follows \u is its stand-in, which striprtf skips.
        return f"\\u{ord(drawn)} " if written.startswith("\\u") else text.replace(written, drawn)

    def _control(self, word: str, number: str) -> None:
        group = self._groups[-1]
        if group.field:
            group.field.take_word(word, number)
        if word == "shptxt" and not group.in_copy:
            self._groups[-1] = replace(group, destination="")
        elif word == "field":
            self._groups[-1] = replace(group, field=None if group.destination else Field())
        elif (
            word == "*"
            or word in _UNREAD
            or (word == "fldrslt" and group.field and group.field.is_box)
        ):
            in_copy = group.in_copy or word == "shprslt" or word.startswith(("header", "footer"))
            self._groups[-1] = replace(group, destination=word, in_copy=in_copy)
        elif group.destination == "fonttbl":
            self._font = number if word == "f" else self._font
            if word == "fcharset" and self._font.isdigit() and number.isdigit():
                self._charsets[self._font] = number
        elif word in ("cell", "nestcell") and not group.destination:
            self._kept.append(self._row.cell_end(is_nested=word == "nestcell"))
            self._last_text = ""
        elif word == "nestrow" or (word == "row" and not group.destination):
            self._kept.append(self._row.row_end(is_nested=word == "nestrow") + r"\par ")
            self._in_table = word == "nestrow"
        elif word == "u" or (word in specialchars and word not in _BREAKS):
            self._text(f"\\{word}{number} ")
        elif not group.destination:
            self._row.take_word(word)
            self._format(group, word, number)

    def _format(self, group: _Group, word: str, number: str) -> None:
        if word in _OMITTING:
            change = frozenset.difference if number == "0" else frozenset.union
            self._groups[-1] = replace(group, omitted=change(group.omitted, [_OMITTING[word]]))
        elif word == "plain":
            self._groups[-1] = replace(group, omitted=frozenset(), symbol_font="")
        elif word in _LIST_MARKS:
            self._groups[-1] = replace(group, in_list_mark=True)
        elif word in ("trowd", "intbl", "pard"):
            self._in_table = word != "pard"
        elif word in _BREAKS:
            # A line that is struck out whole must not leave a blank one, which ends a list.
            if self._line_has_text or not self._line_is_omitted:
                self._kept.append(BREAK_IN_CELL if self._in_table else r"\par ")
            self._line_is_omitted = self._line_has_text = False
            self._last_text = ""
        elif word in _DECODING:
            if word == "f" and (font := self._symbol_fonts.get(number, "")) != group.symbol_font:
                self._groups[-1] = replace(group, symbol_font=font)
            self._kept.append(f"\\{word}{number} ")

    def _show(self, text: str) -> None:
        if (field := self._groups[-1].field) and text.strip():
            field.has_result = True
        if self._groups[-1].omitted:
            if text.strip():
                self.omitted = self._line_is_omitted = True
        elif text:
            self._line_has_text = True
            self._kept.append(text)
            if text.strip():
                self._last_text = "" if text.startswith("\\") else text
                self._last_text_at = len(self._kept) - 1
            # Halved, since each \u may be followed by a stand-in that is not shown.
            self._characters += 1 if text.startswith("\\") else len(text)
            check_length(self._characters // 2)
