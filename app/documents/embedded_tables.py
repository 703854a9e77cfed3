"""A table in a note -> a line for each row, with tabs between its cells, under its header row."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from notecoder.documents.document import check_length
from notecoder.documents.lines import BULLET, Line
from notecoder.runtime.interruption import stopping_point
from notecoder.text.sections import section_named

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_WORDS = {name: frozenset(map(str.strip, words.split(","))) for name, words in _TABLE.items()}
_YES_AND_NO = frozenset({"yes", "no"})
_SPELLED_OUT = {"y": "Yes", "n": "No"}
_MOST_LINES_IN_A_CELL = 3
_LONGEST_COLUMN_NAME = 60
_WIDEST = 100


@dataclass(frozen=True)
class TableRow:
    cells: Sequence[Sequence[Line]]
    is_header: bool = False


def table_lines(rows: Sequence[TableRow]) -> list[Line]:
    lines, characters = [], 0
    for line in _lines(rows):
        characters += len(line.text)
        check_length(characters)
        lines.append(line)
    return lines


def answered(question: Sequence[Line], answers: Iterable[Sequence[Line]]) -> list[Line]:
    """On one line, unless the answer is a part of the note with lines of its own."""
    stopping_point()
    cells = [question, *answers]
    if _is_layout(cells, has_names=False):
        return [line for cell in cells for line in cell]
    label, *said = map(_text, cells)
    text = ": ".join(filter(None, [label.rstrip(": "), "; ".join(filter(None, said))]))
    return [Line(text, "row")]


def _lines(rows: Sequence[TableRow]) -> Iterator[Line]:
    names: tuple[str, ...] = ()
    is_unwritten = is_interrupted = False
    for number, row in enumerate(rows):
        stopping_point()
        if not any(cells := [_text(cell) for cell in row.cells]):
            continue
        is_layout = _is_layout(row.cells, has_names=bool(names))
        # A name that spans columns may have "Yes" and "No" under it.
        has_span = is_unwritten and len(set(names) - {""}) < len(names)
        words = set(map(_folded, cells))
        is_first = (has_span and _YES_AND_NO.issubset(words)) if names else words != _YES_AND_NO
        if not is_layout and number + 1 < len(rows) and _is_header(row, cells, is_first):
            names = _stacked(names, cells) if is_unwritten else tuple(cells)
            is_unwritten = True
            continue
        if _answers_its_columns(cells, names):
            yield from (Line(f"{n}: {cell}", "row") for n, cell in zip(names, cells, strict=True))
            is_unwritten, is_interrupted = False, True
            continue
        # After a caption across the table, the header is given again.
        if names and len(cells) > 1 and (is_unwritten or is_interrupted):
            yield Line("\t".join(names), "columns")
            is_unwritten = False
        is_interrupted = is_layout
        if is_layout:
            yield from (line for cell in row.cells for line in cell)
        elif not names and _is_labelled(cells):
            yield from answered(row.cells[0], row.cells[1:])
        elif not names and _is_form_row(cells):
            for at in range(0, len(cells), 2):
                yield from answered(row.cells[at], [row.cells[at + 1]])
        else:
            plain = (_in_words(*pair) for pair in zip_longest(cells, names, fillvalue=""))
            yield Line("\t".join(plain), "row", names)
    if is_unwritten:
        yield Line("\t".join(names), "columns")


def _text(cell: Sequence[Line]) -> str:
    return "; ".join(line.text.removeprefix(BULLET) for line in cell if line.text)


def _is_layout(cells: Sequence[Sequence[Line]], has_names: bool) -> bool:
    """Whether they hold parts of the note, and not facts about one thing."""
    if len(cells) == 1 or len(cells) > _WIDEST:
        return True
    if any(line.kind in ("heading", "row") for cell in cells for line in cell):
        return True
    longest = max(sum(bool(line.text) for line in cell) for cell in cells)
    labels = (line.text.partition(":")[0] for cell in cells for line in cell)
    return not has_names and (
        longest > _MOST_LINES_IN_A_CELL or (longest > 1 and any(map(section_named, labels)))
    )


def _is_labelled(cells: list[str]) -> bool:
    return len(cells) == 2 and (cells[0].endswith(":") or bool(section_named(cells[0])))


def _is_form_row(cells: list[str]) -> bool:
    """With several questions, each followed by its answer."""
    is_answer = [_folded(cell) in _WORDS["answers"] for cell in cells]
    return len(cells) > 2 and all(cells) and is_answer == [False, True] * (len(cells) // 2)


def _answers_its_columns(cells: list[str], names: Sequence[str]) -> bool:
    """As in a form whose questions stand side by side, above their answers."""
    is_filled = len(cells) == len(names) and all(names)
    return is_filled and all(_folded(cell) in _WORDS["answers"] for cell in cells)


def _in_words(cell: str, name: str) -> str:
    """A tick under "No" is a "No", though by itself it would affirm its row."""
    answer = _SPELLED_OUT.get(name.lower(), name)
    if answer.lower() in _WORDS["ticked_answers"]:
        if cell.lower() in _WORDS["ticks"]:
            return answer
        if cell in _WORDS["empty_boxes"]:
            return ""
    # Under a column of results, "N" may be "normal".
    return cell if name else _SPELLED_OUT.get(cell.lower(), cell)


def _is_header(row: TableRow, cells: list[str], first: bool) -> bool:
    if max(map(len, cells)) > _LONGEST_COLUMN_NAME:
        return False
    filled = [_folded(cell) for cell in cells if cell]
    if not (_YES_AND_NO.issubset(filled) or _WORDS["answers"].isdisjoint(filled)):
        return False
    # RTF, and much HTML, has only the wording to show it.
    named = len(filled) > 1 and all(_WORDS["columns"].issuperset(name.split()) for name in filled)
    return row.is_header or (first and named)


def _stacked(upper: Sequence[str], lower: Sequence[str]) -> tuple[str, ...]:
    """Two header rows as one."""
    return tuple(
        below
        if below and (above == below or _folded(above) in _WORDS["questions"])
        else f"{above} {below}".strip()[: 2 * _LONGEST_COLUMN_NAME]
        for above, below in zip_longest(upper, lower, fillvalue="")
    )


def _folded(cell: str) -> str:
    return " ".join(re.findall(r"\w+", cell[: _LONGEST_COLUMN_NAME + 1].lower()))
