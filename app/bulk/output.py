"""Where the rows go. They are in the input's order, so a file itself says where to resume."""

import hashlib
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from notecoder.bulk.note import Note
from notecoder.bulk.output_rows import CSV_HEADER, NotOurOutput, OutputRows, written_notes
from notecoder.bulk.resume_file import Checkpoint, checkpoint_of, parse_checkpoint
from notecoder.errors import UserError

_SECTOR = 512


class Output:
    """Standard output."""

    def __init__(self) -> None:
        self.notes = self.failures = 0

    def own_files(self) -> list[os.stat_result]:
        """The shell may have sent either stream to a file among the notes."""
        files = []
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                files.append(os.fstat(stream.fileno()))
        return [file for file in files if stat.S_ISREG(file.st_mode)]

    def skip_written(self, notes: Iterator[Note], on_note: Callable[[Note], None]) -> None:
        """Takes from `notes` those that an earlier run has written."""

    def write(self, notes: list[Note], coded: OutputRows) -> None:
        self._put(coded.data)
        self.notes += len(notes)
        self.failures += coded.failures

    def _put(self, rows: bytes) -> None:
        sys.stdout.buffer.write(rows)
        sys.stdout.buffer.flush()


class OutputFile(Output):
    def __init__(
        self, path: Path, file: BinaryIO, checkpoint: BinaryIO, made_with: dict[str, str]
    ) -> None:
        super().__init__()
        self._path, self._file, self._checkpoint = path, file, checkpoint
        self._made_with = made_with
        self._input = hashlib.sha256()

    def own_files(self) -> list[os.stat_result]:
        return super().own_files() + [os.fstat(f.fileno()) for f in (self._file, self._checkpoint)]

    def skip_written(self, notes: Iterator[Note], on_note: Callable[[Note], None]) -> None:
        """Changes nothing until all that can be checked has been."""
        earlier, end = self._earlier_run(), 0
        try:
            with open(self._file.fileno(), "rb", closefd=False) as file:
                for written in written_notes(file, as_csv=is_csv(self._path)):
                    if (note := next(notes, None)) is None or note.id != written.id:
                        raise self._refusal(f"its note {self.notes + 1:,} is not the input's")
                    if written.model not in (None, self._made_with["model"]):
                        raise self._refusal("it was made with another model")
                    self._count_input(note)
                    self.notes += 1
                    self.failures += written.model is None
                    self._check_input(earlier)
                    end = written.end
                    on_note(note)
        except NotOurOutput:
            cause = "it is not an output of notecoder, or has been edited"
            raise self._refusal(cause) from None
        self._file.truncate(self._file.seek(end))
        self._save_checkpoint()
        self._checkpoint.truncate()
        self._put(CSV_HEADER if is_csv(self._path) and not end else b"")

    def write(self, notes: list[Note], coded: OutputRows) -> None:
        super().write(notes, coded)
        for note in notes:
            self._count_input(note)
        self._save_checkpoint()

    def _earlier_run(self) -> Checkpoint | None:
        stored = self._checkpoint.read()
        # Beside an empty output, it is left over from one that was deleted.
        if not stored or not os.fstat(self._file.fileno()).st_size:
            return None
        earlier = parse_checkpoint(stored, checkpoint_of(self._path))
        if changed := [k for k, v in self._made_with.items() if earlier.made_with.get(k) != v]:
            raise self._refusal(f"it was made with another {' and another '.join(changed)}")
        return earlier

    def _count_input(self, note: Note) -> None:
        self._input.update(note.id.encode() + b"\0" + note.digest)

    def _check_input(self, earlier: Checkpoint | None) -> None:
        if earlier and earlier.notes == self.notes and earlier.digest != self._input.hexdigest():
            raise self._refusal("notes that it already holds have changed in the input")

    def _refusal(self, cause: str) -> UserError:
        return UserError(f"Cannot resume {self._path}: {cause}. To start again, name a new --out.")

    def _put(self, rows: bytes) -> None:
        self._write_all(self._file, rows)

    def _save_checkpoint(self) -> None:
        """One small write in place, which neither a kill nor a full disk can split."""
        digest = self._input.hexdigest()
        checkpoint = Checkpoint(made_with=self._made_with, notes=self.notes, digest=digest)
        self._checkpoint.seek(0)
        self._write_all(self._checkpoint, checkpoint.model_dump_json().encode().ljust(_SECTOR))

    def _write_all(self, file: BinaryIO, data: bytes) -> None:
        try:
            while data:
                data = data[file.write(data) :]
        except OSError as error:
            raise UserError(f"Cannot write {self._path}: {error.strerror}.") from None


def is_csv(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".csv"


@contextmanager
def open_output(path: Path | None, made_with: dict[str, str], *, resume: bool) -> Iterator[Output]:
    if path is None:
        yield Output()
        return
    is_new = not (resume and path.exists())
    if not is_new and not path.is_file():
        raise UserError(f"Cannot resume {path}: it is not a file.")
    with ExitStack() as stack:
        try:
            # Unbuffered, so that what has been counted has been written.
            file = stack.enter_context(path.open("xb+" if is_new else "rb+", buffering=0))
        except FileExistsError:
            raise UserError(f"{path}: File exists. Add --resume to go on with it.") from None
        _lock(file, path)
        beside = checkpoint_of(path)
        beside.touch()
        checkpoint = stack.enter_context(beside.open("rb+", buffering=0))
        output = OutputFile(path, file, checkpoint, made_with)
        try:
            yield output
        except BaseException:
            # A run that never got going must not stand in the way of the next.
            unused = [path, beside] if is_new and not output.notes else []
            if not beside.stat().st_size:
                unused.append(beside)
            stack.close()
            for leftover in unused:
                leftover.unlink(missing_ok=True)
            raise


def _lock(file: BinaryIO, path: Path) -> None:
    """The system lifts it when the process ends, however it ends."""
    if sys.platform == "win32":
        return
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise UserError(f"Another run is writing {path}.") from None
    except OSError:
        pass  # Some network file systems have no locks.
