"""A table in a note -> a line for each row, worded so that a "No" answers the right thing."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from notecoder.documents.lines import Line
from notecoder.runtime.interruption import stopping_point
from notecoder.text.sections import SECTION, section_named

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_WORDS = {name: frozenset(map(str.strip, words.split(","))) for name, words in _TABLE.items()}
_ANSWERS = _WORDS["answers"] | _WORDS["verdicts"]
_COLUMN_WORDS = _WORDS["subjects"] | _WORDS["presence"] | _WORDS["other_columns"]
_SPELLED_OUT = {"y": "Yes", "n": "No", "neg": "Negative", "pos": "Positive"}
_NAMES_SOMETHING = re.compile(r"[^\W\d]{2}")
_MOST_LINES_IN_A_CELL = 3
_LONGEST_COLUMN_NAME = 60
_WIDEST = 100


@dataclass(frozen=True)
class TableRow:
    cells: Sequence[Sequence[Line]]
    is_header: bool = False


def table_lines(rows: Sequence[TableRow]) -> list[Line]:
    lines: list[Line] = []
    names: list[str] = []
    header_at, asked = 0, set[int]()

    def write_header() -> None:
        # A name that is written beside each answer would, standing alone, read as a diagnosis.
        kept = [name for at, name in enumerate(names) if name and at not in asked]
        if kept := [name for at, name in enumerate(kept) if not _misleads(name, at)]:
            lines.insert(header_at, Line(" | ".join(kept), "columns"))

    for number, row in enumerate(rows):
        stopping_point()
        cells = ["; ".join(line.text for line in cell if line.text) for cell in row.cells]
        if not any(cells):
            continue
        if _is_layout(row):
            lines += (line for cell in row.cells for line in cell)
        elif number + 1 < len(rows) and _is_header(row, cells, first=not names):
            write_header()
            names, header_at, asked = cells, len(lines), set()
        else:
            lines.append(Line("; ".join(_clauses(cells, names, asked)), "row"))
    write_header()
    return lines


def _is_layout(row: TableRow) -> bool:
    """Whether its cells hold parts of the note, and not facts about one thing."""
    if len(row.cells) == 1 or len(row.cells) > _WIDEST:
        return True
    if any(line.kind in ("heading", "row") for cell in row.cells for line in cell):
        return True
    longest = max(sum(bool(line.text) for line in cell) for cell in row.cells)
    labels = (line.text.partition(":")[0] for cell in row.cells for line in cell)
    return longest > _MOST_LINES_IN_A_CELL or (longest > 1 and any(map(section_named, labels)))


def _is_header(row: TableRow, cells: list[str], first: bool) -> bool:
    if max(map(len, cells)) > _LONGEST_COLUMN_NAME:
        return False
    filled = [_folded(cell) for cell in cells if cell]
    if {"yes", "no"} <= set(filled) and _ANSWERS.issuperset(filled[1:]) and first:
        return row.is_header or filled[0] in _COLUMN_WORDS or not cells[0]
    if not _ANSWERS.isdisjoint(set(filled) - _WORDS["presence"]):
        return False
    # RTF, and much HTML, has only the wording to show it.
    named = len(filled) > 1 and all(_COLUMN_WORDS.issuperset(name.split()) for name in filled)
    return row.is_header or (first and named)


def _clauses(cells: list[str], names: list[str], asked: set[int]) -> Iterator[str]:
    """Adds to `asked` the columns whose names it writes."""
    subject, verdict, details, remarks = "", "", list[str](), list[str]()
    subject_at = next((at for at, name in enumerate(names) if _is_subject(name)), 0)
    for at, (cell, name) in enumerate(zip_longest(cells, names[: len(cells)], fillvalue="")):
        if not cell or cell in _WORDS["empty_boxes"]:
            continue
        if cell.lower() in _WORDS["ticks"] and name:
            cell = name if _folded(name) in _ANSWERS else "Yes"
        if name or subject:
            cell = _SPELLED_OUT.get(cell.lower(), cell)
        is_answer = _folded(cell) in _ANSWERS
        if is_answer and name and not (subject and _asks_presence(name)):
            # Under "Present on admission", a "No" does not deny the diagnosis.
            asked.add(at)
            remarks.append(f"{name.rstrip(':? ')} = {cell.lower()}")
        elif is_answer and not name and at % 2 and details and details[-1][-1].isalpha():
            details[-1] += f": {cell}"  # A form with two questions to a row.
        elif is_answer and subject and not verdict and (name or _answers_row(cell, details)):
            verdict = cell
        elif not subject and at >= subject_at and _NAMES_SOMETHING.search(cell):
            subject = cell.rstrip(": ")
        else:
            (details if subject else remarks).append(cell)
    said = [verdict, *details] if verdict else details
    if subject:
        planned = subject_at < len(names) and _folded(names[subject_at]).startswith("planned ")
        subject = f"Planned: {subject}" if planned else subject
        yield f"{subject}: {said[0]}" if said else subject
    yield from (*said[1:], *remarks)


def _answers_row(answer: str, details: list[str]) -> bool:
    """In a column with no name, a "No" after other words may answer anything."""
    return _folded(answer) in _WORDS["verdicts"] or not any(map(_NAMES_SOMETHING.search, details))


def _misleads(name: str, column: int) -> bool:
    """A column named "Indications" or "Description" must not open the section of that name."""
    section = section_named(name)
    return bool(section) and (column > 0 or section == SECTION["procedure_description"])


def _is_subject(name: str) -> bool:
    return _folded(name) in _WORDS["subjects"]


def _asks_presence(name: str) -> bool:
    words = _folded(name).split()
    is_date = any(len(word) == 4 and word.isdigit() for word in words)
    return is_date or _WORDS["presence"].issuperset(words) or " ".join(words) in _ANSWERS


def _folded(cell: str) -> str:
    return " ".join(re.findall(r"\w+", cell[: _LONGEST_COLUMN_NAME + 1].lower()))
