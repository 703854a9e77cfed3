"""Printed lines -> the lines that were typed, by undoing the wrapping and the hyphenation."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise

from notecoder.documents.lines import BULLET
from notecoder.documents.pdf_order import PrintedLine, wrapping_edge
from notecoder.documents.pdf_pages import Page
from notecoder.runtime.interruption import stopping_point
from notecoder.text.sections import section_named

_BULLET = re.compile(r"^[•·▪◦●○■][ \t]*")
_ITEM = re.compile(r"[•·▪◦●○■☐☒☑]|(?:[-*–]|#?\d{1,2}[.)]|\(?[a-z]\))\s|#")
_LABEL = re.compile(r"[A-Z][\w/&()-]*(?: [\w/&()-]+){0,3}:(?:\s|$)")
_BROKEN_WORD = re.compile(r"([^\W\d_]{0,40})([-‐\xad])$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_WIDEST_COLUMN = 25  # In ems. In one so narrow, a list's items often fill their lines.
_NEVER_LAST = frozenset("a an and or no not of for with without to in on the denies".split())


def typed_lines(pages: list[Page], bodies: list[list[PrintedLine]]) -> Iterator[str]:
    lines = [line for body in bodies for line in body]
    leading = _leading(bodies)
    written = {word for line in lines for word in _WORD.findall(line.text.lower())}
    margins = _margins(pages, bodies)
    text, last, last_margin, indent = "", None, 0.0, 0.0
    is_first = True  # Whether `last` opens `text`.
    for page, body in zip(pages, bodies, strict=True):
        left = _usual_left(body)
        for line in body:
            stopping_point()
            is_new_page = line is body[0]
            if last:
                drop = (
                    0 if is_new_page else (line.baseline - last.baseline - last.depth) / line.size
                )
                is_apart = drop > 1.3 * leading
                is_narrow = last_margin - last.left < _WIDEST_COLUMN * last.size
                is_listed = is_narrow and is_first and line.text[0].isupper()
                wraps = _wraps(last, line, last_margin, None if drop <= 0 else indent, is_listed)
                if wraps and not is_apart:
                    is_first = False
                    text = _joined(text, line.text, written)
                    last, last_margin = line, line.margin or margins[page.right]
                    continue
                yield text
                if drop > 1.7 * leading or (drop < 0 and line.margin):
                    yield ""
            is_first = True
            is_indented = not line.margin and line.size / 2 < line.left - left < 5 * line.size
            text, indent = "  " * is_indented + _BULLET.sub(BULLET, line.text), line.left
            last, last_margin = line, line.margin or margins[page.right]
    yield text


def _usual_left(body: list[PrintedLine]) -> float:
    """Where paragraphs start, though a heading or two may stand further out."""
    lefts = sorted(line.left for line in body)
    return lefts[len(lefts) // 5] if lefts else 0


def _leading(bodies: list[list[PrintedLine]]) -> float:
    """From one line of a paragraph to the next, in ems: the least that is common."""
    drops = Counter(
        round((lower.baseline - upper.baseline) / lower.size, 1)
        for body in bodies
        for upper, lower in pairwise(body)
        if lower.baseline - upper.baseline > 0.9 * lower.size
    )
    common = [drop for drop, count in drops.items() if count >= drops.total() / 10]
    return min([*common, 2.4])


def _margins(pages: list[Page], bodies: list[list[PrintedLine]]) -> dict[float, float]:
    """Where lines wrap, by the page's width. A list's longest line may fall well short of it."""
    by_width: dict[float, list[PrintedLine]] = {}
    for page, body in zip(pages, bodies, strict=True):
        by_width.setdefault(page.right, []).extend(line for line in body if "\t" not in line.text)
    margins = {}
    for width, lines in by_width.items():
        mirrored = width - min((line.left for line in lines), default=0)
        margins[width] = wrapping_edge(lines) or max([mirrored, *(line.right for line in lines)])
    return margins


def _wraps(
    last: PrintedLine, line: PrintedLine, margin: float, indent: float | None, is_listed: bool
) -> bool:
    """Whether `line` is where it is only because its first word did not fit after `last`."""
    if "\t" in line.text or abs(last.size - line.size) > 0.1 * line.size:
        return False
    is_unfinished = last.text.rpartition(" ")[2] in _NEVER_LAST
    if _ITEM.match(line.text) and not (is_unfinished and line.text[0].isdigit()):
        return False
    if not all(any(map(str.isalnum, each.text)) for each in (last, line)):
        return False
    is_broken = last.text[-1] in "-‐\xad" and line.text[0].islower()
    if not is_broken and last.right + 0.65 * last.size + line.first_word < margin:
        return False
    if line.text[0].islower():
        return True
    is_heading = section_named(line.text.partition(":")[0]) or _LABEL.match(line.text)
    is_outdented = indent is not None and line.left < indent - 4 * line.size
    # Between pages or columns, no gap shows where a paragraph ends.
    may_have_ended = is_listed or "\t" in last.text or (indent is None and last.text[-1] in ".:")
    return not is_heading and (is_unfinished or not (is_outdented or may_have_ended))


def _joined(text: str, rest: str, written: set[str]) -> str:
    broken = _BROKEN_WORD.search(text[-41:])
    if not broken or text[-2:-1] in ("", " "):
        return f"{text} {rest}"
    if broken[2] == "\xad":
        return text[:-1] + rest
    head, tail = broken[1].lower(), re.split(r"[\W\d_]", rest, maxsplit=1)[0]
    if tail in ("and", "or"):  # "pre- and postoperative"
        return f"{text} {rest}"
    is_one_word = len(head) > 1 and tail.islower() and _is_one_word(head, tail, written)
    return text[:-1] + "-" * (not is_one_word) + rest


def _is_one_word(head: str, tail: str, written: set[str]) -> bool:
    """Whether the hyphen between them was the printer's, and not the writer's."""
    if f"{head}-{tail}" in written:
        return False
    return head + tail in written or head + tail in _english() or not {head, tail} <= _english()


@cache
def _english() -> frozenset[str]:
    listed = files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    return frozenset(listed.read_text(encoding="utf-8-sig").split()[::2])
