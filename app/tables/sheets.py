"""A sheet as a spreadsheet shows it, whichever format holds it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, NamedTuple


class UnreadableWorkbook(Exception):
    def __init__(
        self, cause: str = "it is not a readable workbook. Save it as xlsx or CSV"
    ) -> None:
        super().__init__(cause)


class Cell(NamedTuple):
    """One that is partly struck out has only the text that stands."""

    value: Any
    struck: Literal["partly", "wholly"] | None = None


class SheetRow(NamedTuple):
    number: int
    cells: dict[int, Cell]  # By column, from 0. A stray cell far away then costs nothing.
    hidden: bool
    share_read: float


class Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: Callable[[], Iterator[SheetRow]]


def text_cell(runs: Iterable[tuple[str, bool]]) -> Cell:
    """From each run of its text, and whether that is struck out."""
    runs = list(runs)
    whole = "".join(text for text, _ in runs)
    if not any(struck and text.strip() for text, struck in runs):
        return Cell(whole)
    # The words on either side of a struck phrase must not run together.
    standing = "".join(_gap_left_by(text) if struck else text for text, struck in runs)
    return Cell(standing, "partly") if standing.strip() else Cell(whole, "wholly")


def _gap_left_by(struck: str) -> str:
    return "\n" if "\n" in struck else " " if " " in struck else ""
