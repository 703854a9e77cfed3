"""What a run asks of every kind of worker."""

from collections.abc import Callable
from typing import Protocol

from notecoder.bulk.note import Note
from notecoder.bulk.output_rows import OutputRows


class WorkerDied(Exception):
    pass


class Workers(Protocol):
    def count(self) -> int: ...

    def submit(self, notes: list[Note]) -> Callable[[], OutputRows]:
        """What it returns waits for the result, and may raise WorkerDied."""
