"""Running headers, footers and page numbers, which would break into a sentence or a list."""

import re
from collections import Counter

from notecoder.documents.pdf_order import PrintedLine
from notecoder.documents.pdf_pages import Page
from notecoder.runtime.interruption import stopping_point
from notecoder.text.sections import section_named

_EDGE = 0.15  # Of a page's height.
_MOST_LINES = 6
_PAGE_NUMBER = re.compile(r"\b(?:page|pg\.?|p\.) ?\d+(?: ?(?:of|/) ?\d+)?\b", re.IGNORECASE)


def without_furniture(
    pages: list[Page], lines: list[list[PrintedLine]]
) -> tuple[list[str], list[list[PrintedLine]]]:
    """Each header and footer once, without its page number, and the rest of each page."""
    edges = [_edges(*pair) for pair in zip(pages, lines, strict=True)]
    seen = Counter(
        key
        for number, groups in enumerate(edges, 1)
        for key in {_key(line, number) for group in groups for line in group}
    )
    kept: dict[str, float] = {}
    bodies = []
    for number, (groups, page) in enumerate(zip(edges, lines, strict=True), 1):
        stopping_point()
        removed = set()
        for group in groups:
            for line in group:
                text, _ = key = _key(line, number)
                # A first page often has its own, and odd and even pages may differ.
                repeats = seen[key] >= max(2, (len(pages) - 1) // 2)
                if section_named(text.partition(":")[0]) or not (repeats or text != line.text):
                    break
                removed.add(id(line))
                kept.setdefault(text, line.baseline)
        bodies.append([line for line in page if id(line) not in removed])
    downward = sorted(kept, key=kept.__getitem__)
    return [text for text in downward if any(map(str.isalnum, text))], bodies


def _edges(page: Page, lines: list[PrintedLine]) -> list[list[PrintedLine]]:
    """The lines near the top and the bottom that a gap parts from the rest, outermost first."""
    reach = _EDGE * (page.bottom - page.top)
    down = sorted(lines, key=lambda line: line.baseline)
    groups = []
    for inward, edge in ((down, page.top), (down[::-1], page.bottom)):
        near = [line for line in inward[:_MOST_LINES] if abs(line.baseline - edge) < reach]
        while near and len(near) < len(inward) and _adjoins(near[-1], inward[len(near)]):
            near.pop()
        groups.append(near)
    return groups


def _adjoins(line: PrintedLine, other: PrintedLine) -> bool:
    is_close = abs(line.baseline - other.baseline) < 1.5 * line.size
    return is_close and abs(line.size - other.size) < 0.5 and not _PAGE_NUMBER.search(line.text)


def _key(line: PrintedLine, page: int) -> tuple[str, int]:
    """No other number is passed over: "stage 3" on one page does not repeat "stage 4"."""
    bare = rf"(?:^|\t)[- ]*{page}(?: ?(?:of|/) ?\d+)?[- ]*(?=\t|$)"
    text = re.sub(bare, "", _PAGE_NUMBER.sub("", line.text))
    return text if text == line.text else text.strip(" \t-|,"), round(line.baseline / 4)
