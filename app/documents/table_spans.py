"""Cells that span rows or columns -> rows in which every cell stands in its own column."""

from collections.abc import Sequence
from dataclasses import dataclass

from notecoder.documents.lines import Line

_WIDEST = 20  # No span is followed past this column.
_LONGEST_REPEATED = 200  # In characters. A longer cell is a part of the note, and no row's label.


@dataclass(frozen=True)
class Cell:
    lines: Sequence[Line]
    columns: int = 1
    rows: int = 1


class Spans:
    """Of one group of rows. A cell is repeated in each row it spans, so each can be read alone."""

    def __init__(self) -> None:
        self._row = 0
        self._above: dict[int, tuple[Sequence[Line], int]] = {}  # By column, with its last row.

    def placed(self, cells: Sequence[Cell], is_header: bool) -> list[Sequence[Line]]:
        self._row += 1
        above = {at: lines for at, (lines, last) in self._above.items() if last >= self._row}
        if len(cells) == 1 and not above and cells[0].rows == 1:
            return [cells[0].lines]  # A caption, however wide.
        row: list[Sequence[Line]] = []
        for cell in cells:
            while len(row) in above:
                row.append(above[len(row)])
            first = len(row)
            # A name is that of every column under it.
            beside = repeated(cell.lines) if is_header else []
            row += [cell.lines, *[beside] * (min(cell.columns, _WIDEST - first) - 1)]
            if cell.rows > 1:
                for at in range(first, min(len(row), _WIDEST)):
                    self._above[at] = repeated(row[at]), self._row + cell.rows - 1
        return row + [above.get(at, []) for at in range(len(row), max(above, default=0) + 1)]


def repeated(cell: Sequence[Line]) -> Sequence[Line]:
    """What a spanning cell shows again."""
    is_label = len(cell) <= 3 and sum(len(line.text) for line in cell) <= _LONGEST_REPEATED
    return cell if is_label and all(line.kind in ("text", "paragraph_end") for line in cell) else []
