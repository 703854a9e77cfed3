"""The lines that a reader sees in HTML, or in a C-CDA section, whose markup is much like it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from notecoder.documents.document import LONGEST_NOTE, check_length, on_one_line
from notecoder.documents.embedded_tables import TableRow, answered, table_lines
from notecoder.documents.forms import chosen_answer
from notecoder.documents.html_controls import drawn, entered, selected
from notecoder.documents.lines import BLANK, BULLET, Line
from notecoder.documents.table_spans import Cell, Spans
from notecoder.runtime.interruption import stopping_point
from notecoder.text.escapes import without_escapes

_UNSEEN = frozenset("title script style template noscript svg iframe noframes datalist".split())
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_PARAGRAPHS = frozenset("p paragraph div pre blockquote section article".split())
_BLOCKS = frozenset(
    """address aside body caption center dd details dt fieldset figcaption figure footer form
    header hr legend list main nav ol summary td textarea th tr ul""".split()
)
_LINE_BREAK = re.compile(r"\r\n|[\r\n]")
_UNINDENTED_BREAK = re.compile(r"\n(?![ \t])")
_ROW_GROUPS = {"caption": -2, "thead": -1, "tfoot": 1}  # As shown, however they were written.


class Narrative:
    """One for a whole document. `omits` says which elements are hidden or struck out.

    `typed_breaks` keeps each line break that no indent follows, as no XML formatter put it there.
    """

    def __init__(self, omits: Callable[[Element], bool], *, typed_breaks: bool = False) -> None:
        self.omitted = False
        self._omits = omits
        self._typed_breaks = typed_breaks
        self._characters = 0
        self._lines: list[Line] = []
        self._words: list[str] = []

    def lines_of(self, element: Element, verbatim: bool = False) -> list[Line]:
        outer = self._lines, self._words
        self._lines, self._words = [], []
        self._write(element.text, verbatim)
        for child in element:
            self._visit(child, verbatim)
        self._end_line()
        lines, (self._lines, self._words) = self._lines, outer
        return lines

    def _visit(self, element: Element, verbatim: bool) -> None:
        if self._shows(element):
            self._render(element, verbatim or _is_verbatim(element))
        self._write(element.tail, verbatim)

    def _shows(self, element: Element) -> bool:
        stopping_point()
        if element.tag in _UNSEEN:
            return False
        if omitted := self._omits(element):
            self.omitted = self.omitted or any(map(str.strip, element.itertext()))
        return not omitted

    def _render(self, element: Element, verbatim: bool) -> None:
        tag = element.tag
        if tag == "br":
            self._end_line(even_if_blank=True)
        elif tag == "input":
            self._write(f" {entered(element)} ", verbatim)
        elif tag == "select":
            self._write_choice(selected(element))
        elif tag in ("font", "span") and (symbol := drawn(element)):
            self._write(f" {symbol} ", verbatim)
        elif (lines := self._block(element, verbatim)) is not None:
            self._end_line()
            self._lines += lines
        else:
            # A footnote's number must not become part of the word before it.
            is_mark = tag == "sup" and (element.text or "").strip().isdigit()
            apart = " " if tag in ("footnote", "label") else ""
            self._write(("^" if is_mark else apart) + (element.text or ""), verbatim)
            for child in element:
                self._visit(child, verbatim)
            self._write(apart, verbatim)

    def _block(self, element: Element, verbatim: bool) -> list[Line] | None:
        tag = element.tag
        if tag == "table":
            return table_lines([row for row in self._rows(element, verbatim) if any(row.cells)])
        if tag in _HEADINGS:
            title = " ".join(line.text for line in self.lines_of(element) if line.text)
            return [Line(title, "heading")]
        if tag in _PARAGRAPHS:
            lines = self.lines_of(element, verbatim)
            if lines and lines[-1].kind == "text":
                lines[-1] = replace(lines[-1], kind="paragraph_end")
            return lines or ([BLANK] if tag == "p" and not len(element) else [])
        if tag in ("li", "item"):
            lines = [line for line in self.lines_of(element, verbatim) if line.text]
            if lines and lines[0].kind in ("text", "paragraph_end"):
                lines[0] = Line(BULLET + lines[0].text.removeprefix(BULLET))
            return lines
        if tag == "dl":
            return _defined([(term.tag, self._shown_lines(term, verbatim)) for term in element])
        return self.lines_of(element, verbatim) if tag in _BLOCKS else None

    def _shown_lines(self, element: Element, verbatim: bool) -> list[Line]:
        shown = self._shows(element)
        return self.lines_of(element, verbatim or _is_verbatim(element)) if shown else []

    def _rows(self, group: Element, verbatim: bool) -> Iterator[TableRow]:
        spans = Spans()
        yield TableRow([_loose(group.text)])
        for child in sorted(group, key=lambda child: _ROW_GROUPS.get(child.tag, 0)):
            is_shown = self._shows(child)
            if child.tag == "tr" and not "".join(_between_cells(child)).strip():
                is_header = group.tag == "thead" or all(cell.tag == "th" for cell in child)
                # A row that is left out still holds the place of the cells that span from it.
                cells = [
                    _cell(cell, self._shown_lines(cell, verbatim) if is_shown else [])
                    for cell in child
                ]
                placed = spans.placed(cells, is_header)
                if any(cell.lines for cell in cells):
                    yield TableRow(placed, is_header)
            elif is_shown and child.tag in ("thead", "tbody", "tfoot"):
                yield from self._rows(child, verbatim)
            elif is_shown:
                yield TableRow([self.lines_of(child, verbatim)])
            yield TableRow([_loose(child.tail)])

    def _write_choice(self, choice: str) -> None:
        while self._words and not self._words[-1].strip():
            self._words.pop()
        before = self._words.pop().rstrip() if self._words else ""
        self._words += [before, chosen_answer(choice, before), " "]

    def _write(self, text: str | None, verbatim: bool) -> None:
        if not text:
            return
        breaks = _LINE_BREAK if verbatim else _UNINDENTED_BREAK if self._typed_breaks else None
        is_split = verbatim or text.strip()
        first, *rest = breaks.split(text, LONGEST_NOTE + 1) if breaks and is_split else [text]
        self._words.append(first)
        for line in rest:
            stopping_point()
            self._end_line(even_if_blank=True)
            self._words.append(line)

    def _end_line(self, even_if_blank: bool = False) -> None:
        text = on_one_line(without_escapes("".join(self._words)))
        self._words.clear()
        if text or even_if_blank:
            self._characters += len(text) + 1
            check_length(self._characters - 1)
            self._lines.append(Line(text))


def _is_verbatim(element: Element) -> bool:
    style = element.get("style", "").replace(" ", "").lower()
    return element.tag in ("pre", "textarea") or "white-space:pre" in style


def _loose(text: str | None) -> list[Line]:
    """Text that stands in a table but in no cell. Browsers show it."""
    return [Line(on_one_line(text))] if text and not text.isspace() else []


def _between_cells(row: Element) -> list[str]:
    return [row.text or "", *(cell.tail or "" for cell in row)]


def _cell(element: Element, lines: list[Line]) -> Cell:
    columns, rows = (element.get(name, "").strip()[:5] for name in ("colspan", "rowspan"))
    # No rows at all means all that are left.
    return Cell(
        lines,
        int(columns) if columns.isdecimal() else 1,
        (int(rows) or LONGEST_NOTE) if rows.isdecimal() else 1,
    )


def _defined(terms: list[tuple[str, list[Line]]]) -> list[Line]:
    """A definition list: each term, with the definitions that follow it."""
    groups: list[list[list[Line]]] = []
    for tag, lines in terms:
        if tag != "dd" or not groups:
            groups.append([])
        groups[-1].append(lines)
    return [line for term, *rest in groups for line in answered(term, rest)]
