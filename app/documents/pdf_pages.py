"""A PDF's page -> the words that a reader sees on it, with its ticks and bullets."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from notecoder.documents.document import Caveat
from notecoder.documents.forms import EMPTY_BOX, TICKED_BOX, symbol, symbol_font
from notecoder.runtime.interruption import stopping_point

_LIGATURES = {c: unicodedata.normalize("NFKC", chr(c)) for c in range(0xFB00, 0xFB07)}
_CHARACTERS = {**dict.fromkeys(range(32)), **_LIGATURES, 0xF0B7: "•", 0xF0A7: "•"}
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]+")
# Shares of a page. A picture above the first may hold text, and one above the second is a scan.
_PICTURE, _SCAN = 0.1, 0.5
_WORDS_IN_A_STAMP = 30  # Such as the line that a fax or an EHR adds to a scan.
_PATHS_IN_OUTLINED_TEXT = 20
_MOST_MARKS = 300
_DRAWN = ("path", "line")


class Word(NamedTuple):
    """In points, along and down the page as it is turned to read the word."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    degrees: int = 0
    is_invisible: bool = False
    is_unmapped: bool = False
    symbol_font: str = ""


class _Shape(NamedTuple):
    kind: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(frozen=True)
class Page:
    words: list[Word]
    left: float
    top: float
    right: float
    bottom: float
    caveats: frozenset[Caveat]
    is_scan: bool


def page_of(found: dict[str, Any]) -> Page:
    stopping_point()
    page = _shape("page", *found["box"])
    shapes = [_shape(*shape) for shape in found["shapes"]]
    words = [word for fields in found["words"] if (word := _spelled(Word(*fields))).text]
    pictures = [shape for shape in shapes if shape.kind == "image"]
    covered = sum(p.width * p.height for p in pictures) / (page.width * page.height or 1)
    caveats: set[Caveat] = set()
    # A scanner lays the text that it recognised, unseen, over the picture.
    if covered > _SCAN and any(word.is_invisible for word in words):
        caveats.add("recognized_text")
    shown = [
        word
        for word in words
        if ("recognized_text" in caveats or not word.is_invisible)
        and (word.degrees or page.holds(word.right, word.baseline) or _starts_on(page, word))
    ]
    is_scan = _is_garbled(shown) or (
        len(shown) < _WORDS_IN_A_STAMP and covered > _SCAN and not caveats
    )
    is_scan |= not words and (bool(pictures) or len(shapes) >= _PATHS_IN_OUTLINED_TEXT)
    if is_scan or _has_unread_picture(pictures, shown, page):
        caveats.add("unread_pages")
    rows = _Rows(shown)
    struck = {id(word) for shape in shapes for word in _struck_by(shape, rows)}
    kept = [word for word in shown if id(word) not in struck]
    if len(kept) < len(words):
        caveats.add("omitted_text")
    kept = [] if _is_garbled(shown) else _with_marks(kept, shapes)
    return Page(kept, *page[1:], frozenset(caveats), is_scan)


def _shape(kind: str, left: float, bottom: float, right: float, top: float) -> _Shape:
    return _Shape(kind, min(left, right), -max(top, bottom), max(left, right), -min(top, bottom))


def _starts_on(page: _Shape, word: Word) -> bool:
    return page.holds(word.left, word.baseline)


def _spelled(word: Word) -> Word:
    if word.symbol_font and (drawn := symbol(symbol_font(word.symbol_font), ord(word.text[0]))):
        return word._replace(text=f"{drawn} {word.text[1:]}".strip(), is_unmapped=False)
    return word._replace(text=word.text.translate(_CHARACTERS))


def _is_garbled(words: list[Word]) -> bool:
    """A font with no table of characters gives its glyphs' numbers, which may still be ASCII."""
    unmapped = [word for word in words if word.is_unmapped]
    plain = sum(bool(_PLAIN_WORD.match(word.text)) for word in unmapped)
    return len(unmapped) > len(words) / 3 and plain < len(unmapped) / 3


def _has_unread_picture(pictures: list[_Shape], words: list[Word], page: _Shape) -> bool:
    """One with text over it is a letterhead or a watermark."""
    large = [p for p in pictures if p.width * p.height > _PICTURE * page.width * page.height]
    return any(
        sum(_starts_on(picture, word) for word in words) < min(_WORDS_IN_A_STAMP, len(words) / 2)
        for picture in large[:10]
    )


class _Rows:
    """Finds the level words by their height on the page."""

    def __init__(self, words: list[Word]) -> None:
        self._words = sorted((w for w in words if not w.degrees), key=lambda w: w.baseline)
        self._baselines = [word.baseline for word in self._words]

    def between(self, top: float, bottom: float) -> list[Word]:
        stopping_point()
        first, end = bisect_left(self._baselines, top), bisect_right(self._baselines, bottom)
        return self._words[first : min(end, first + _MOST_MARKS)]


def _struck_by(shape: _Shape, rows: _Rows) -> list[Word]:
    if not (shape.kind == "strike" or (shape.kind in _DRAWN and shape.height < 2.5 < shape.width)):
        return []
    middle = (shape.top + shape.bottom) / 2
    crossed = [
        word
        for word in rows.between(middle, middle + 12)
        if 0.15 < (word.baseline - middle) / word.size < 0.5
        and shape.left < (word.left + word.right) / 2 < shape.right
    ]
    # A table's rule may cross words too, but does not start and end with them.
    fits = crossed and (
        min(word.left for word in crossed) - shape.left < crossed[0].size * 0.7
        and shape.right - max(word.right for word in crossed) < crossed[0].size * 0.7
    )
    return crossed if fits or shape.kind == "strike" else []


def _with_marks(words: list[Word], shapes: list[_Shape]) -> list[Word]:
    """Each box or bullet that is drawn, as a word beside its label."""
    rows, before, after = _Rows(words), {}, {}
    marks = list(_marks(shapes, rows))
    # A square is an empty box only in a form that has a ticked one.
    is_form = any(text == TICKED_BOX for text, _ in marks)
    for text, shape in marks:
        if text == EMPTY_BOX and shape.kind == "path" and not is_form:
            continue
        beside = rows.between(shape.top + shape.height / 2, shape.bottom + 5)
        following = [w for w in beside if -1 < w.left - shape.right < 2 * w.size]
        leading = [w for w in beside if -1 < shape.left - w.right < 4 * w.size]
        if following:
            label = min(following, key=lambda word: word.left)
            starts_line = not any(word.right < shape.left for word in beside)
            if text != "•" or (starts_line and shape.height < label.size / 2):
                before[id(label)] = label._replace(text=text, left=shape.left, right=label.left - 2)
        elif leading and text != "•":
            label = max(leading, key=lambda word: word.left)
            after[id(label)] = label._replace(text=text, left=label.right + 2, right=shape.right)
    beside_each = ((before.get(id(word)), word, after.get(id(word))) for word in words)
    return [word for three in beside_each for word in three if word]


def _marks(shapes: list[_Shape], rows: _Rows) -> Iterator[tuple[str, _Shape]]:
    yield from ((TICKED_BOX, shape) for shape in shapes if shape.kind == "ticked")
    yield from ((EMPTY_BOX, shape) for shape in shapes if shape.kind == "empty")
    fields = [shape for shape in shapes if shape.kind in ("ticked", "empty")][:_MOST_MARKS]
    small = [s for s in shapes if s.kind in _DRAWN and 2 < s.width < 16 and 2 < s.height < 16]
    small = small[:_MOST_MARKS]
    outlines = [shape for shape in small if shape.kind == "path"]
    for shape in outlines:
        stopping_point()
        x, y = shape.middle
        if abs(shape.width - shape.height) > 1 or any(
            other.holds(x, y) and (other.kind != "path" or other.width > shape.width)
            for other in fields + outlines
        ):
            continue
        if shape.width < 6:
            yield "•", shape
        elif not any(shape.holds(w.left, w.baseline) for w in rows.between(y, shape.bottom)):
            inside = (other for other in small if shape.holds(*other.middle))
            is_ticked = any(s.kind == "line" or s.height < 0.8 * shape.height for s in inside)
            yield TICKED_BOX if is_ticked else EMPTY_BOX, shape
