"""Where the rows go, in the input's order. Without --out, that is standard output."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from notecoder.bulk.note import Note
from notecoder.bulk.output_rows import OutputRows


class Output:
    def __init__(self) -> None:
        self.notes = self.failures = 0
        self.is_resumed = False
        self.echoes_in_csv = False  # Set before `notes_left`, where an earlier header overrules it.
        self.remarks: list[str] = []
        # The shell may have sent either stream to a file among the notes.
        self._own_files: list[os.stat_result] = []
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                if stat.S_ISREG((status := os.fstat(stream.fileno())).st_mode):
                    self._own_files.append(status)

    def writes_to(self, path: Path) -> bool:
        """By whatever name or link."""
        with suppress(OSError):
            status = path.stat()
            return any(os.path.samestat(status, own) for own in self._files_written())
        return False

    def _files_written(self) -> list[os.stat_result]:
        return self._own_files

    def notes_left(
        self, read_notes: Callable[[], Iterator[Note]], on_skip: Callable[[Note], None]
    ) -> Iterator[Note]:
        """Those that no earlier run has written. `read_notes` starts from the first each time."""
        return read_notes()

    def write(self, notes: list[Note], rows: OutputRows) -> None:
        self._put(notes, rows.by_note)
        self.notes += len(notes)
        self.failures += rows.failures

    def _put(self, notes: list[Note], rows: list[bytes]) -> None:
        sys.stdout.buffer.write(b"".join(rows))
        sys.stdout.buffer.flush()
