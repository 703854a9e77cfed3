"""What every kind of table shares: its header, its rows, and what can be wrong with them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from notecoder.errors import UserError
from notecoder.text.escapes import without_escapes

HEADER_WITHIN_ROWS = 50
# In characters. A row is the most of a table that is held at once.
LONGEST_ROW = 2**24


class TableError(UserError):
    def __init__(
        self, path: Path, cause: str, row: int | None = None, sheet: str | None = None
    ) -> None:
        place = (
            str(path) + (f", sheet '{sheet}'" if sheet else "") + (f", row {row}" if row else "")
        )
        super().__init__(f"{place}: {cause}.")


class MissingColumns(TableError):
    """It may be a sound table of something else."""


@dataclass(frozen=True)
class Row:
    """`number` counts from 1 as a spreadsheet does, title and header rows included.

    `cells` has every column that was asked for, with "" where there is no value. JSON and xlsx
    values keep their type, so that a caller can refuse a code that was stored as a number.
    """

    number: int
    cells: dict[str, Any]
    fault: str | None = None
    sheet: str | None = None  # In a workbook that has several.
    share_read: float = 0
    omits_text: bool = False  # Part of a cell was struck out, and is left out.

    def text(self, column: str) -> str:
        """The cell as a spreadsheet shows it. A JSON list is joined with semicolons."""
        value = self.cells[column]
        if isinstance(value, list):
            return "; ".join(map(str, value))
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)


class RawRow(NamedTuple):
    number: int
    cells: Sequence[Any]
    fault: str | None = None
    written: str = ""  # In a text file: its lines, quotes and all.


@dataclass(frozen=True)
class Table:
    """A file and the columns wanted from it. `scan_table` says what `archive` changes."""

    path: Path
    required: Sequence[str]
    optional: Sequence[str]
    archive: bool
    id_column: str = "id"

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.required, *self.optional)

    def missing(self, names: Iterable[Any], among: Sequence[str] | None = None) -> list[str]:
        present = set(map(fold, names))
        return [column for column in among or self.required if fold(column) not in present]

    def positions(self, names: Iterable[Any]) -> tuple[dict[str, int], str | None]:
        """Where the columns are, and the fault in their names if there is one."""
        folded = list(map(fold, names))
        found = {column: name for column in self.columns if (name := fold(column)) in folded}
        twice = [column for column, name in found.items() if folded.count(name) > 1]
        positions = {column: folded.index(name) for column, name in found.items()}
        return positions, f"two columns are named '{twice[0]}'" if twice else None

    def find_header(self, rows: Iterator[RawRow]) -> RawRow | None:
        """Consumes `rows` up to the header, so that titles above it are passed over."""
        first_rows = islice(rows, HEADER_WITHIN_ROWS)
        return next((row for row in first_rows if not self.missing(row.cells)), None)

    @property
    def no_header(self) -> str:
        names = " and ".join(f"'{column}'" for column in self.required)
        return f"found no header row that names the columns {names}"

    def positions_under(self, header: RawRow, sheet: str | None = None) -> dict[str, int]:
        positions, fault = self.positions(header.cells)
        if fault:
            raise TableError(self.path, fault, header.number, sheet)
        return positions

    def row(
        self, number: int, cells: Sequence[Any], positions: dict[str, int], fault: str | None
    ) -> Row:
        found = {column: cells[at] for column, at in positions.items() if at < len(cells)}
        filled = {column: cell for column, cell in found.items() if cell is not None}
        return Row(number, dict.fromkeys(self.columns, "") | filled, fault)


def fold(name: Any) -> str:
    return re.sub(r"[\W_]+", "", without_escapes(str(name))).casefold()


def repeats(cells: Sequence[Any], names: Sequence[Any]) -> bool:
    """Joined exports repeat their header, and with it their byte order mark."""
    first, first_name = (str(row[0]).strip('\ufeff"') for row in (cells, names))
    return first == first_name and cells[1:] == names[1:]


def is_empty(cells: Iterable[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)
