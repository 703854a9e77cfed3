"""HTML -> the text that a browser would show, less what is struck out."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from notecoder.documents.document import Document, check_markup
from notecoder.documents.lines import Line, laid_out
from notecoder.documents.markup import parse_html
from notecoder.documents.narrative import Narrative

_OMITTING_STYLE = re.compile(
    r"display\s*+:\s*+none|visibility\s*+:\s*+hidden|line-through", re.IGNORECASE
)
_CLASS_SELECTOR = re.compile(r"\w*+\.([\w-]++)")
_BRACE = re.compile(r"([{}])")


def read_html(text: str) -> Document:
    lines, omitted = html_lines(text)
    return Document(laid_out(lines)).noting("omitted_text" if omitted else None)


def html_lines(text: str) -> tuple[list[Line], bool]:
    """The lines, and whether any text was left out."""
    if not text:
        return [], False
    root = parse_html(text)
    classes = {name for sheet in root.iter("style") for name in _omitting_classes(sheet.text or "")}

    def omits(element: Element) -> bool:
        return (
            element.tag in ("del", "s", "strike")
            or "hidden" in element.attrib
            or not classes.isdisjoint(element.get("class", "").split())
            or _OMITTING_STYLE.search(element.get("style", "")) is not None
        )

    narrative = Narrative(omits)
    return narrative.lines_of(root), narrative.omitted


def _omitting_classes(sheet: str) -> Iterator[str]:
    """Those of plain rules such as `span.gone {...}`, which is how word processors write them."""
    check_markup(sheet.count("{") + sheet.count("}"))
    depth, selectors = 0, ""
    pieces = _BRACE.split(sheet)
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            # Nothing within @media is taken, as it may be meant for print alone.
            depth, selectors = depth + 1, "" if depth else text.rpartition("*/")[2]
            continue
        depth = max(depth - 1, 0)
        if _OMITTING_STYLE.search(text):
            for selector in selectors.replace("<!--", "").split(","):
                if found := _CLASS_SELECTOR.fullmatch(selector.strip()):
                    yield found[1]
        selectors = ""
