"""What a DOCX's styles and numbering say of a paragraph or a run."""

from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element

from notecoder.documents.docx_package import attribute, is_on, number
from notecoder.documents.forms import EMPTY_BOX, TICKED_BOX, symbol, symbol_font
from notecoder.documents.lines import BULLET

_LONGEST_ANCESTRY = 10
_BODY_TEXT = 9  # The outline level that is no heading.


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles.iterfind("style")}
        lists = {
            attribute(each, "abstractNumId"): each for each in numbering.iterfind("abstractNum")
        }
        levels = {
            name: {number(level, name="ilvl"): level for level in each.iterfind("lvl")}
            for name, each in lists.items()
        }
        self._lists = {
            attribute(each, "numId"): levels.get(attribute(each.find("abstractNumId")), {})
            for each in numbering.iterfind("num")
        }
        self._counts: dict[str, dict[int, int]] = {}
        # Every run asks the same of the same few elements, which may be huge.
        self._of_style = cache(self._inherited)
        self._find = cache(Element.find)

    def omits(self, run: Element, paragraph_style: str) -> bool:
        names = (attribute(run.find("rPr/rStyle")), paragraph_style)
        return any(
            is_on(self._property(run, f"rPr/{tag}", *names))
            for tag in ("vanish", "strike", "dstrike")
        )

    def is_heading(self, paragraph: Element, style: str) -> bool:
        level = number(self._property(paragraph, "pPr/outlineLvl", style), _BODY_TEXT)
        return level < _BODY_TEXT or style.lower().startswith("heading")

    def list_mark(self, paragraph: Element, style: str) -> str:
        """Counts the paragraph, if it is an item."""
        name = attribute(self._property(paragraph, "pPr/numPr/numId", style))
        depth = min(number(self._property(paragraph, "pPr/numPr/ilvl", style)), 8)
        if (level := self._lists.get(name, {}).get(depth)) is None:
            return ""
        counts = {at: n for at, n in self._counts.get(name, {}).items() if at <= depth}
        counts[depth] = counts.get(depth, number(self._find(level, "start"), 1) - 1) + 1
        self._counts[name] = counts
        style, indent = attribute(self._find(level, "numFmt")), "  " * depth
        if style == "none":
            return ""
        if style != "bullet":
            return f"{indent}{counts[depth]}. " if depth == 0 else indent + BULLET
        mark = attribute(self._find(level, "lvlText"))[:1] or " "
        font = symbol_font(attribute(self._find(level, "rPr/rFonts"), "ascii")[:100])
        mark = symbol(font, ord(mark)) or mark
        return f"{mark} " if mark in (EMPTY_BOX, TICKED_BOX) else indent + BULLET

    def _property(self, element: Element, path: str, *styles: str) -> Element | None:
        found = (element.find(path), *(self._of_style(style, path) for style in styles))
        return next((each for each in found if each is not None), None)

    def _inherited(self, name: str, path: str) -> Element | None:
        found = (self._find(style, path) for style in self._ancestry(name))
        return next((each for each in found if each is not None), None)

    def _ancestry(self, name: str) -> Iterator[Element]:
        for _ in range(_LONGEST_ANCESTRY):
            if (style := self._styles.get(name)) is None:
                return
            yield style
            name = attribute(self._find(style, "basedOn"))
