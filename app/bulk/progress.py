"""Progress on standard error: a bar on a terminal, and otherwise a line now and then."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from notecoder.bulk.note import Note
from notecoder.bulk.output import Output

SECONDS_BETWEEN_LINES = 30.0


class Progress:
    """The run only leaves its counts here. Another thread shows them."""

    def __init__(self, output: Output) -> None:
        self.activity: str | None = "Reading the input"  # None while coding.
        self._output = output
        self._share = self._earlier_share = 0.0
        self._earlier_notes = 0
        self._started = time.monotonic()

    def start_coding(self) -> None:
        self._earlier_notes, self._earlier_share = self._output.notes, self._share
        self._started = time.monotonic()
        self.activity = None

    def reached(self, note: Note) -> None:
        self._share = min(note.share_read, 1)

    def line(self) -> str:
        line = f"{self._share:.0%}: {_notes(self._output.notes)}, {self._output.failures:,} failed"
        notes, seconds = self._this_run()
        if self.activity:
            return f"{line}. {self.activity}."
        if notes and (share := self._share - self._earlier_share) > 0:
            left = _clock(seconds * (1 - self._share) / share)
            return f"{line}, {notes / seconds:,.0f} a second, about {left} left."
        return f"{line}."

    def summary(self) -> str:
        notes, seconds = self._this_run()
        failures = self._output.failures
        return (
            f"The output holds {_notes(self._output.notes)}: "
            f"{self._output.notes - failures:,} coded, {failures:,} failed. "
            f"This run wrote {notes:,} in {_clock(seconds)}, {notes / seconds:,.1f} a second."
        )

    def _this_run(self) -> tuple[int, float]:
        return self._output.notes - self._earlier_notes, max(time.monotonic() - self._started, 1e-3)

    def __rich__(self) -> RenderableType:
        grid = Table.grid(padding=(0, 1))
        grid.add_row(ProgressBar(1, self._share, width=16), self.line())
        return grid


@contextmanager
def shown(progress: Progress, *, rows_on_stdout: bool) -> Iterator[None]:
    if rows_on_stdout and sys.stdout.isatty():  # The rows are progress enough.
        yield
    elif sys.stderr.isatty() and (console := Console(stderr=True)).is_interactive:
        with Live(
            progress, console=console, refresh_per_second=2, transient=True, redirect_stdout=False
        ):
            yield
    else:
        finished = threading.Event()
        threading.Thread(target=_print_lines, args=(progress, finished), daemon=True).start()
        try:
            yield
        finally:
            finished.set()


def _print_lines(progress: Progress, finished: threading.Event) -> None:
    while not finished.wait(SECONDS_BETWEEN_LINES):
        print(progress.line(), file=sys.stderr, flush=True)


def _notes(count: int) -> str:
    return f"{count:,} note{'s' * (count != 1)}"


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
