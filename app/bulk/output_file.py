"""The file that --out names. It is only added to, but for a note that a run left half written."""

import datetime
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from notecoder.bulk.earlier_output import EarlierOutput, NotAnOutput
from notecoder.bulk.note import Note
from notecoder.bulk.output import Output
from notecoder.bulk.output_rows import is_csv
from notecoder.bulk.resume_checks import Check, Mismatch, checked_against
from notecoder.bulk.resume_file import Fingerprint, ResumeFileWriter, read_header, resume_file_of
from notecoder.errors import UserError

DAY_BEGUN = "default date"
LATER_FORMATS = "reading of PDF, DOCX and bulk exports"
_LATER_ID = re.compile(
    rb'(?:{"id":)?"(?:[^"]*\.(?i:pdf|docx)"|(?:DocumentReference|DiagnosticReport|Encounter)/)'
)
_OWNER_ONLY = 0o600
_NOT_AN_OUTPUT = "it is not an output of notecoder, or has been edited"


class CannotResume(UserError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"Cannot resume {path}: {cause}. To start again, name a new --out.")


class OutputFile(Output):
    def __init__(
        self,
        path: Path,
        file: BinaryIO,
        made_with: dict[str, str],
        versions: Mapping[str, str],
        *,
        is_new: bool,
    ) -> None:
        """`versions` are those of the models, by code system."""
        super().__init__()
        self._versions = versions
        self._path, self._file, self._made_with, self._is_new = path, file, made_with, is_new
        self._size = self._status().st_size  # As this run found it, or has made it.
        self.is_resumed = self._size > 0
        self._unfinished = b""
        self._unfinished_fingerprint: Fingerprint | None = None
        self._has_begun = False
        self._resume_file = ResumeFileWriter(resume_file_of(path), made_with)
        self._own_files.append(self._status())
        self._resume_status = _status_of(self._resume_file.path)

    def _files_written(self) -> list[os.stat_result]:
        return [*super()._files_written(), *self._resume_status]

    def notes_left(
        self, read_notes: Callable[[], Iterator[Note]], on_skip: Callable[[Note], None]
    ) -> Iterator[Note]:
        """Changes nothing until all that can be checked has been."""
        notes = read_notes()
        try:
            with (
                checked_against(
                    self._resume_file.path,
                    self._made_with,
                    output_is_new=self._is_new,
                    output_is_empty=not self._size,
                ) as check,
                open(self._file.fileno(), "rb", closefd=False) as file,
            ):
                file.seek(0)
                earlier = EarlierOutput(file, as_csv=is_csv(self._path), echoes=self.echoes_in_csv)
                self.echoes_in_csv = earlier.echoes
                self._skip_written(earlier, notes, check, on_skip)
                if earlier.unfinished:
                    note = next(notes, None)
                    if not (note and check.may_end_midway() and earlier.stops_inside(note.id)):
                        raise NotAnOutput
                    notes = chain([note], notes)
                if check.read_ahead(notes):
                    notes = islice(read_notes(), self.notes, None)
        except NotAnOutput:
            raise CannotResume(self._path, _NOT_AN_OUTPUT) from None
        except Mismatch as cause:
            raise CannotResume(self._path, str(cause)) from None
        self.remarks += check.remarks()
        self._unfinished, self._unfinished_fingerprint = earlier.unfinished, check.next_fingerprint
        if not self._unfinished:  # Which waits until its note has been coded again.
            with self._writing():
                self._begin()
                self._append(earlier.missing)
        return notes

    def _skip_written(
        self,
        earlier: EarlierOutput,
        notes: Iterator[Note],
        check: Check,
        on_skip: Callable[[Note], None],
    ) -> None:
        for written in earlier.notes():
            if (note := next(notes, None)) is None or note.id != written.id:
                raise Mismatch(f"its note {self.notes + 1:,} is not the input's")
            if written.model not in (None, self._versions[note.code_system]):
                raise Mismatch("it was made with another model")
            with self._writing():
                fingerprint = self._resume_file.add(note, written.rows)
            check.note(note, fingerprint)
            self.notes += 1
            self.failures += written.model is None
            on_skip(note)

    def _put(self, notes: list[Note], rows: list[bytes]) -> None:
        with self._writing():
            first, *_ = map(self._resume_file.add, notes, rows)
            if not self._has_begun:
                # Another device or release may word the note otherwise, and then this cannot tell.
                is_as_before = first == self._unfinished_fingerprint
                if is_as_before and not rows[0].startswith(self._unfinished):
                    raise CannotResume(self._path, "its last lines have been edited")
                self._begin()
            self._resume_file.flush()
            self._append(b"".join(rows))

    def _begin(self) -> None:
        """The run's first change to anything that was there before it."""
        if self._has_grown():
            raise CannotResume(self._path, "something else is writing to it")
        if (mode := stat.S_IMODE(self._status().st_mode)) & ~stat.S_IRWXU:
            try:
                self._path.chmod(mode & stat.S_IRWXU)
            except PermissionError:
                raise CannotResume(self._path, "only its owner can make it private") from None
        if self._unfinished:
            self._size = self._file.truncate(self._size - len(self._unfinished))
        self._resume_file.install()
        self._has_begun = True
        self._resume_status = _status_of(self._resume_file.path)

    def _append(self, data: bytes) -> None:
        while data:
            self._size += (written := self._file.write(data))
            data = data[written:]

    def close(self, *, failed: bool) -> None:
        """A run that never got going must not stand in the way of the next."""
        is_unused = failed and self._is_new and not self.notes and not self._has_grown()
        made = [self._path, self._resume_file.path] if self._has_begun else [self._path]
        with suppress(OSError):  # On a full disk, which has been reported.
            self._resume_file.close()
        self._file.close()
        for path in filter(self.writes_to, made if is_unused else []):
            path.unlink()

    def _status(self) -> os.stat_result:
        return os.fstat(self._file.fileno())

    def _has_grown(self) -> bool:
        return self._status().st_size != self._size

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UserError(f"Cannot write {self._path}: {error.strerror}.") from None


def _recorded(out: Path) -> dict[str, str] | None:
    """By its OUT.resume. Whatever is wrong with that is told when the output is checked."""
    with suppress(OSError, UserError):
        if out.stat().st_size and (path := resume_file_of(out)).is_file():
            with path.open("rb") as file:
                return read_header(file, path).made_with
    return None


def day_begun(out: Path) -> datetime.date | None:
    with suppress(KeyError, ValueError):
        return datetime.date.fromisoformat((_recorded(out) or {})[DAY_BEGUN])
    return None


def begun_with_later_formats(out: Path) -> bool:
    """With no record, by whether any of its ids is that of such a note."""
    if (recorded := _recorded(out)) is not None:
        return recorded.get(LATER_FORMATS) == str(True)
    with suppress(OSError):
        if out.is_file() and out.stat().st_size:
            with out.open("rb") as file:
                return any(map(_LATER_ID.match, iter(lambda: file.readline(2**16), b"")))
    return True


def refuse_input_as_output(out: Path, notes: Iterable[Path], extra_codes: Path | None) -> None:
    """A shell's * names an output and its .resume again when the command is repeated."""
    is_earlier_output = out.exists() and resume_file_of(out).exists()
    for path in chain([] if is_earlier_output else notes, filter(None, [extra_codes])):
        is_same = os.path.realpath(path) == os.path.realpath(out)
        with suppress(OSError):
            is_same = is_same or path.samefile(out)
        if is_same:
            raise UserError(f"--out {out} is also an input of the run. Name a new file.")


@contextmanager
def open_output_file(
    path: Path, made_with: dict[str, str], versions: Mapping[str, str], *, resume: bool
) -> Iterator[Output]:
    is_new = not (resume and os.path.lexists(path))
    if not is_new and not path.is_file():
        raise UserError(f"Cannot resume {path}: it is not a file.")
    try:
        # Unbuffered, so that what has been counted has been written.
        file = open(path, "xb+" if is_new else "rb+", buffering=0, opener=_open_to_add)  # noqa: SIM115
    except FileExistsError:
        raise UserError(f"{path}: File exists. Add --resume to go on with it.") from None
    with file:
        _lock(file, path)
        output, failed = OutputFile(path, file, made_with, versions, is_new=is_new), True
        try:
            yield output
            failed = False
        finally:
            output.close(failed=failed)


def _status_of(path: Path) -> list[os.stat_result]:
    return [path.lstat()] if os.path.lexists(path) else []


def _open_to_add(path: str, flags: int) -> int:
    """Every write goes to the end, so none lands on what someone else adds during the run."""
    return os.open(path, flags | os.O_APPEND, _OWNER_ONLY)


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
