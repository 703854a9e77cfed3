"""Progress, tables and plots, as the commands give them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import typer
from rich import progress
from rich.console import Console

from app.errors import UserError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

T = TypeVar("T")


def report(message: str) -> None:
    """On standard error, so that standard output holds results alone."""
    typer.echo(message, err=True)


def track(
    items: Iterable[T], description: str, total: int | None = None, done: int = 0
) -> Iterable[T]:
    return progress.track(items, description, total, done, console=Console(stderr=True))


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Padded, so that it reads well in a terminal too."""
    table = [list(header), *(["n/a" if cell is None else str(cell) for cell in r] for r in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table)


def save_plot(figure: "Figure", path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, dpi=90)
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot write the plot {path}: {error}") from None
