"""WordprocessingML -> the lines that Word shows, less what is hidden, struck out or deleted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from notecoder.documents.document import check_length
from notecoder.documents.docx_package import attribute, is_on, number
from notecoder.documents.docx_styles import Styles
from notecoder.documents.embedded_tables import TableRow, table_lines
from notecoder.documents.forms import EMPTY_BOX, TICKED_BOX, chosen_answer, symbol, symbol_font
from notecoder.documents.lines import BLANK, BULLET, Line
from notecoder.documents.table_spans import Cell, Spans, repeated
from notecoder.runtime.interruption import stopping_point

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DELETED = ("del", "moveFrom")
_PROPERTIES = ("pPr", "rPr", "sdtPr", "sdtEndPr", "tcPr", "trPr", "tblPr", "sectPr")
_SQUARE_BULLET = "\x06"
_EMUS_A_SQUARE_INCH = 914_400**2
_LARGEST_LOGO = 9  # In square inches.


@dataclass
class _Paragraph:
    style: str
    pieces: list[str] = field(default_factory=list)
    boxed: list[Line] = field(default_factory=list)  # The lines of its text boxes.


class Body:
    """One for a whole document. `enclosed` reads the part that an altChunk's id names."""

    def __init__(self, styles: Styles, enclosed: Callable[[str], list[Line]]) -> None:
        self.omitted = self.has_picture = self.has_object = False
        self._styles, self._enclosed = styles, enclosed
        self._characters = 0

    def lines_of(self, parent: Element) -> list[Line]:
        lines: list[Line] = []
        for child in self._shown(parent, "p", "tbl", "altChunk"):
            if child.tag == "p":
                lines += self._paragraph(child)
            elif child.tag == "tbl":
                lines += table_lines(list(self._rows(child)))
            else:
                lines += (enclosed := self._enclosed(attribute(child, "id")))
                self._count(sum(len(line.text) + 1 for line in enclosed))
        return lines

    def _shown(self, parent: Element, *tags: str) -> Iterator[Element]:
        """Through the content controls and revisions that may wrap them."""
        for child in _children(parent):
            if child.tag in _DELETED or child.find("trPr/del") is not None:
                self._omit(child)
            elif child.tag in tags:
                yield child
            elif "p" not in tags or not _is_prompt(child):
                yield from self._shown(child, *tags)

    def _omit(self, element: Element) -> None:
        self.omitted = self.omitted or any(map(str.strip, element.itertext()))

    def _count(self, characters: int) -> None:
        self._characters += characters
        check_length(self._characters - 1)

    def _paragraph(self, element: Element) -> list[Line]:
        found = _Paragraph(attribute(element.find("pPr/pStyle")))
        self._write(element, found)
        text = "".join(found.pieces).replace("\xad", "").replace("\xa0", " ").rstrip()
        if not text:
            # A paragraph that is left out leaves no gap, which would end a list.
            return found.boxed or ([] if "".join(element.itertext()).strip() else [BLANK])
        if self._styles.is_heading(element, found.style) and "\n" not in text:
            return [Line(text.strip(), "heading"), *found.boxed]
        mark = self._styles.list_mark(element, found.style).replace(EMPTY_BOX, _SQUARE_BULLET)
        self._count(len(mark) + 1)
        *first, last = (mark + text).split("\n")
        return [*map(Line, first), Line(last, "text" if mark else "paragraph_end"), *found.boxed]

    def _write(self, parent: Element, found: _Paragraph) -> None:
        for child in _children(parent):
            text = ""
            if child.tag in _DELETED or (
                child.tag == "r" and self._styles.omits(child, found.style)
            ):
                self._omit(child)
            elif child.tag == "t":
                text = _typed(child.text or "", parent)
            elif child.tag == "txbxContent":
                found.boxed += self.lines_of(child)
            elif (drawn := _drawn(child, found.pieces[-1] if found.pieces else "")) is not None:
                text = drawn
            else:
                self.has_object |= child.tag == "OLEObject"
                self.has_picture |= child.tag in ("inline", "anchor") and _is_large_picture(child)
                self._write(child, found)
            if text:
                self._count(len(text))
                if text.startswith(": ") and found.pieces:
                    found.pieces[-1] = found.pieces[-1].rstrip()
                found.pieces.append(text)

    def _rows(self, table: Element) -> Iterator[TableRow]:
        spans = Spans()
        above: list[list[Line]] = []
        for row in self._shown(table, "tr"):
            cells = [Cell([])] * min(number(row.find("trPr/gridBefore")), 20)
            column = len(cells)
            for cell in self._shown(row, "tc"):
                lines = [line for line in self.lines_of(cell) if line.text]
                lines = [
                    replace(line, text=" ".join(line.text.split())) if not line.names else line
                    for line in lines
                ]
                merge = cell.find("tcPr/vMerge")
                if merge is not None and attribute(merge) != "restart" and column < len(above):
                    lines = lines or list(repeated(above[column]))
                cells.append(Cell(lines, number(cell.find("tcPr/gridSpan"), 1)))
                column += cells[-1].columns
            is_header = is_on(row.find("trPr/tblHeader"))
            above = [list(cell) for cell in spans.placed(cells, is_header)]
            if any(above):
                yield TableRow(above, is_header)


def with_square_bullets(text: str) -> str:
    """Word offers a square as a bullet. It is an empty box only in a form that has a ticked one."""
    return text.replace(_SQUARE_BULLET, EMPTY_BOX if TICKED_BOX in text else BULLET.strip())


def _children(parent: Element) -> Iterator[Element]:
    # A text box is written twice: once more for versions of Word that cannot read the first.
    for child in parent[:1] if parent.tag == "AlternateContent" else parent:
        stopping_point()
        if child.tag not in _PROPERTIES:
            yield child


def _is_prompt(control: Element) -> bool:
    """ "Click here to enter text", or a template's example."""
    return control.tag == "sdt" and is_on(control.find("sdtPr/showingPlcHdr"))


def _is_large_picture(drawing: Element) -> bool:
    extent = drawing.find("extent")
    area = number(extent, name="cx") * number(extent, name="cy") / _EMUS_A_SQUARE_INCH
    return area > _LARGEST_LOGO and drawing.find("graphic/graphicData/pic") is not None


def _typed(text: str, run: Element) -> str:
    # Where Word writes it, so that a run of endless pieces is not searched for each.
    if not len(run) or (properties := run[0]).tag != "rPr" or len(text) > 3:
        return text
    looks = {each.tag: each for each in properties[:50]}
    font = symbol_font(attribute(looks.get("rFonts"), "ascii")[:100])
    if len(text.strip()) == 1 and (drawn := symbol(font, ord(text.strip()))):
        return f" {drawn} "
    # A footnote's number must not become part of the word before it.
    is_raised = attribute(looks.get("vertAlign")) == "superscript"
    return f"^{text}" if is_raised and text.isdigit() else text


def _drawn(element: Element, before: str) -> str | None:
    """What an element shows that is not in its text, or None to read on inside it."""
    if element.tag == "sym":
        code = attribute(element, "char")
        is_code = 0 < len(code) <= 4 and set(code.lower()) <= set("0123456789abcdef")
        return symbol(symbol_font(attribute(element, "font")), int(code, 16)) if is_code else ""
    if element.tag == "checkBox":
        state = element.find("checked")
        return _box(element.find("default") if state is None else state)
    if element.tag == "ddList":
        chosen = number(element.find("result"), number(element.find("default")))
        choices = element.findall("listEntry")[chosen:]
        return chosen_answer(attribute(choices[0]) if choices else "", before) + " "
    if element.tag == "sdt":
        if (box := element.find("sdtPr/checkbox")) is not None:
            return _box(box.find("checked"))
        if any(element.find(f"sdtPr/{tag}") is not None for tag in ("dropDownList", "comboBox")):
            choice = "".join(text.text or "" for text in element.iter("t"))
            return chosen_answer("" if _is_prompt(element) else choice, before)
        return "" if _is_prompt(element) else None
    return _CHARACTERS.get(element.tag)


def _box(state: Element | None) -> str:
    return f"{TICKED_BOX if is_on(state) else EMPTY_BOX} "
