"""A page's words -> its lines in reading order, through columns, tables and forms.

The order of drawing says which lines make one column or cell. Their place says the rest.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise, takewhile

from notecoder.documents.pdf_pages import Page, Word
from notecoder.runtime.interruption import stopping_point
from notecoder.text.sections import section_named

_GAP_BETWEEN_CELLS = 1.0  # In ems.
_MOST_LINES_IN_A_CELL = 4
_LONGEST_ANSWER = 12
_MOST_LINES_IN_A_COLUMN = 200
_LONGEST_MARK = 4
_NARROWEST_PROSE = 10  # In ems.


@dataclass(frozen=True)
class PrintedLine:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    first_word: float  # Its width.
    depth: float = 0  # From its baseline to the last one of its cells.
    margin: float | None = None  # Where its column ends, if it is in one.

    def is_level_with(self, other: "PrintedLine") -> bool:
        return abs(self.baseline - other.baseline) < max(self.size, other.size) / 2

    def is_below(self, other: "PrintedLine") -> bool:
        return self.baseline > other.baseline and not self.is_level_with(other)


Cell = list[PrintedLine]


def lines_in_order(page: Page) -> list[PrintedLine]:
    """Text that runs another way than most, such as a watermark, comes last."""
    lines: list[PrintedLine] = []
    for degrees, _ in Counter(word.degrees for word in page.words).most_common():
        runs = _runs([word for word in page.words if word.degrees == degrees])
        blocks = [block for band in _bands(runs) for block in _blocks(band)]
        lines += _merged(sorted(blocks, key=lambda block: block[0].baseline))
    return lines


def wrapping_edge(lines: list[PrintedLine]) -> float | None:
    """Prose goes on in lower case after a full line, which a list seldom does."""
    ends = sorted(
        upper.right
        for upper, lower in pairwise(lines)
        if lower.text[0].islower() and upper.right - upper.left > _NARROWEST_PROSE * upper.size
    )
    if not ends:
        return None
    # A table or an address may run past the margin, but many lines do not.
    edge = ends[len(ends) * 9 // 10]
    past = sorted(line.right for line in lines if line.right > edge + 3 * line.size)
    if len(past) >= len(ends) / 4:
        return None
    return max(line.right for line in lines if line.right <= edge + line.size)


def _runs(words: list[Word]) -> Iterator[PrintedLine]:
    """Words that were drawn one after another, with no more than spaces between."""
    run: list[Word] = []
    for word in words:
        stopping_point()
        if run and not _runs_on(run, word):
            yield _line(run)
            run = []
        run.append(word)
    if run:
        yield _line(run)


def _runs_on(run: list[Word], word: Word) -> bool:
    last, size = run[-1], max(run[-1].size, word.size)
    is_mark = len(run) == 1 and len(last.text) <= _LONGEST_MARK and not last.text[-1].isalnum()
    widest = 4 if is_mark else 1.3 if last.text[-1] in ".:" else _GAP_BETWEEN_CELLS
    gap = (word.left - last.right) / size
    return abs(word.baseline - last.baseline) < size / 2 and -0.5 < gap < widest


def _line(run: list[Word]) -> PrintedLine:
    first, main = run[0], max(run, key=lambda word: word.size)
    pieces = [first.text]
    for last, word in pairwise(run):
        # A footnote's number must not become part of the word before it.
        is_raised = word.text.isdigit() and last.baseline - word.baseline > last.size / 5
        is_apart = word.left - last.right > last.size / 10
        pieces += [" " if is_apart else "^" * is_raised, word.text]
    width = first.right - first.left
    return PrintedLine("".join(pieces), first.left, run[-1].right, main.baseline, main.size, width)


def _bands(runs: Iterator[PrintedLine]) -> Iterator[list[Cell]]:
    """Cells that stand side by side. Plain text is a band of one."""
    band: list[Cell] = []
    edge = 0.0  # Of the cell before the last.
    for run in runs:
        if not band:
            band = [[run]]
        elif run.is_below(band[-1][-1]) and (len(band) == 1 or run.left >= edge):
            band[-1].append(run)
        elif not run.is_below(band[-1][-1]) and (beside := _left_of(run, band)):
            if len(band) == 1 and len(beside) < len(band[0]):
                yield [band[0][: -len(beside)]]
                band = [beside]
            band.append([run])
            edge = max(line.right for line in beside)
        else:
            yield band
            band = [[run]]
    if band:
        yield band


def _left_of(run: PrintedLine, band: list[Cell]) -> Cell:
    """The last lines, if `run` starts a cell beside them."""
    cell = band[-1][-_MOST_LINES_IN_A_COLUMN:]
    beside = cell
    if len(band) == 1:
        beside = [*takewhile(lambda line: not run.is_below(line), reversed(cell))][::-1]
        # A short cell may be centred on a tall one.
        lower = sum(line.is_below(run) for line in beside)
        whole = cell[-len(beside) - lower :]
        if len(whole) <= _MOST_LINES_IN_A_CELL and all(
            _fills(upper, under, run.left) for upper, under in pairwise(whole)
        ):
            beside = whole
    return beside if all(line.right <= run.left + 1 for line in beside) else []


def _fills(upper: PrintedLine, lower: PrintedLine, edge: float) -> bool:
    is_stacked = (
        abs(upper.left - lower.left) < 1 and lower.baseline - upper.baseline < 1.4 * upper.size
    )
    return is_stacked and upper.right < edge < upper.right + lower.first_word + 2 * upper.size


def _blocks(band: list[Cell]) -> list[list[PrintedLine]]:
    """Lines that are read together, wherever the others stand."""
    if len(band) == 1 or _is_form(band):
        return [[line] for line in chain(*band)]
    has_parts = any(section_named(line.text.partition(":")[0]) for c in band for line in c[:-1])
    if max(map(len, band)) <= _MOST_LINES_IN_A_CELL and not has_parts:
        text = "\t".join(" ".join(line.text for line in cell) for cell in band)
        top, bottom = min(c[0].baseline for c in band), max(c[-1].baseline for c in band)
        right = max(line.right for line in band[-1])
        return [[replace(band[0][0], text=text, right=right, baseline=top, depth=bottom - top)]]
    margins = [wrapping_edge(cell) or math.inf for cell in band]
    columns = zip(band, margins, strict=True)
    return [[replace(line, margin=margin) for cell, margin in columns for line in cell]]


def _is_form(band: list[Cell]) -> bool:
    """All the labels were drawn, and then all that is filled in beside them."""
    labels, values = band[0], band[1][:_MOST_LINES_IN_A_COLUMN]
    pairs = [(label, v) for v in values for label in labels if label.is_level_with(v)]
    answered = sum(
        label.text[-1] in ":?" or len(value.text) <= _LONGEST_ANSWER for label, value in pairs
    )
    is_headed = section_named(values[0].text.partition(":")[0])
    return answered > max(1, 0.7 * len(pairs)) and not is_headed


def _merged(blocks: list[list[PrintedLine]]) -> Iterator[PrintedLine]:
    """Lines that are level are one, whenever each was drawn."""
    row: list[PrintedLine] = []
    for block in [*blocks, []]:
        stopping_point()
        if row and not (len(block) == 1 and block[0].is_level_with(row[0])):
            row.sort(key=lambda line: line.left)
            pieces = [row[0].text]
            for last, line in pairwise(row):
                is_near = line.left - last.right < _GAP_BETWEEN_CELLS * line.size
                pieces += [" " if is_near else "\t", line.text]
            yield replace(row[0], text="".join(pieces), right=row[-1].right)
            row = []
        if len(block) == 1:
            row += block
        else:
            yield from block
