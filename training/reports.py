"""Progress, tables and plots, as the commands give them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import typer
from rich import progress
from rich.console import Console

from notecoder.errors import UserError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

T = TypeVar("T")

_SIGNATURE = "Drawn by notecoder evaluate"
_SIGNABLE = ("png", "svg", "pdf", "eps", "ps")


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


def check_plot_path(path: Path) -> None:
    """Only an earlier plot is drawn over."""
    if path.exists() and not (path.is_file() and _SIGNATURE.encode() in path.read_bytes()):
        raise UserError(f"{path} exists, and notecoder did not draw it. Choose another --plot.")


def save_plot(figure: "Figure", path: Path) -> None:
    check_plot_path(path)
    # Named outright, or Matplotlib adds a suffix to a bare name and writes to another file.
    kind = path.suffix.lower().lstrip(".") or "png"
    signed = {"Creator": _SIGNATURE} if kind in _SIGNABLE else None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, format=kind, dpi=90, metadata=signed)
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot write the plot {path}: {error}") from None
