"""HTML -> the text that a browser would show, less what is struck out."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from notecoder.documents.allowance import Allowance
from notecoder.documents.document import Document
from notecoder.documents.lines import Line, laid_out
from notecoder.documents.markup import parse_html
from notecoder.documents.narrative import Narrative
from notecoder.runtime.interruption import stopping_point

_OMITTING_STYLE = re.compile(
    r"display\s*+:\s*+none|visibility\s*+:\s*+hidden|line-through", re.IGNORECASE
)
_CLASS_SELECTOR = re.compile(r"\w*+\.([\w-]++)")
_MOST_CLASSES = 1000  # Of one element.
_BRACE = re.compile(r"([{}])")


def read_html(text: str, allowance: Allowance) -> Document:
    lines, omitted = html_lines(text, allowance)
    return Document(laid_out(lines)).noting("omitted_text" if omitted else None)


def html_lines(text: str, allowance: Allowance) -> tuple[list[Line], bool]:
    """The lines, and whether any text was left out."""
    if not text:
        return [], False
    root = parse_html(text, allowance)
    sheets = (style.text or "" for style in root.iter("style"))
    classes = {name for sheet in sheets for name in _omitting_classes(sheet, allowance)}

    def omits(element: Element) -> bool:
        return (
            element.tag in ("del", "s", "strike")
            or "hidden" in element.attrib
            or not classes.isdisjoint(element.get("class", "").split(maxsplit=_MOST_CLASSES))
            or _OMITTING_STYLE.search(element.get("style", "")) is not None
        )

    narrative = Narrative(omits)
    return narrative.lines_of(root), narrative.omitted


def _omitting_classes(sheet: str, allowance: Allowance) -> Iterator[str]:
    """Those of plain rules such as `span.gone {...}`, which is how word processors write them."""
    allowance.spend(sum(map(sheet.count, "{},")))
    depth, selectors = 0, ""
    pieces = _BRACE.split(sheet)
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        stopping_point()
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
