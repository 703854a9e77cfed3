"""The notes in the files, folders and tables that were named, always in the same order."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from typer import format_filename

from notecoder.bulk.note import Note
from notecoder.bulk.resume_file import checkpoint_of
from notecoder.bulk.table_notes import Columns, note_of
from notecoder.documents.document import LARGEST_DOCUMENT
from notecoder.documents.formats import SUFFIXES
from notecoder.errors import UserError
from notecoder.tables.reading import TABLE_SUFFIXES, MissingColumns, TableError

# Excel saves tab-separated text as .txt, and many exporters save JSON Lines as .json.
_MAY_BE_TABLES = (".txt", ".json", ".dat", "")
_PEEK_BYTES = 4096
_KINDS_NAMED = 5


class Archive:
    def __init__(
        self, paths: Sequence[Path], columns: Columns, own_files: Sequence[os.stat_result]
    ) -> None:
        """`own_files` are those that the run writes, which may lie among its input."""
        self._paths = paths
        self._columns = columns
        self._own_files = own_files
        self._passed_over: Counter[str] = Counter()
        self._without_id = 0
        self._bytes = sum(map(self._check, paths))
        self._passed_over.clear()

    def notes(self) -> Iterator[Note]:
        bytes_read = 0
        for named in self._paths:
            for path, size in self._files(named):
                for note, share in self._notes_in(path, size, is_named=path is named):
                    yield replace(note, share_read=(bytes_read + share * size) / (self._bytes or 1))
                bytes_read += size

    def remarks(self) -> Iterator[str]:
        """On what has been read so far."""
        if total := self._passed_over.total():
            kinds = [f"{n:,} {kind}" for kind, n in self._passed_over.most_common(_KINDS_NAMED)]
            more = ["and others"] * (len(self._passed_over) > _KINDS_NAMED)
            yield f"Files passed over: {total:,} ({', '.join(kinds + more)})."
        if self._without_id:
            yield (
                f"Rows with no id, named by their file and row: {self._without_id:,}."
                + ("" if self._columns.id else " --id-column names a column other than 'id'.")
            )

    def _check(self, path: Path) -> int:
        """Gives its size. A slip in the command is better found now than hours into the run."""
        files = total = 0
        for _, size in self._files(path):
            files, total = files + 1, total + size
        if path.is_dir():
            if not files:
                raise UserError(f"The folder {path} holds no .txt files, other notes or tables.")
        elif files and path.suffix.lower() in TABLE_SUFFIXES:
            try:
                next(self._columns.rows(path), None)
            except MissingColumns as error:
                hint = "--text-column and --id-column name other columns."
                raise UserError(f"{error} {hint}") from None
        return total

    def _files(self, path: Path) -> Iterator[tuple[Path, int]]:
        """With their sizes. What cannot be read is among them, and becomes an error row."""
        try:
            size = path.stat().st_size
            names = sorted(os.listdir(path)) if path.is_dir() else None  # noqa: PTH208
        except OSError:
            yield path, 0
            return
        if names is None and not self._is_own(path):
            yield path, size
        for name in names or ():
            if not (kind := self._reason_to_pass(entry := path / name)):
                yield from self._files(entry)
            elif not self._is_own(entry):
                self._passed_over[kind] += 1

    def _is_own(self, path: Path) -> bool:
        with suppress(OSError):
            status = path.stat()
            return any(os.path.samestat(status, own) for own in self._own_files)
        return False

    def _reason_to_pass(self, entry: Path) -> str | None:
        suffix = entry.suffix.lower()
        if entry.name.startswith((".", "~$")):  # The second is the lock on an open Office file.
            return "hidden"
        if entry.is_dir():
            return "linked folder" if entry.is_symlink() else None
        if suffix not in SUFFIXES | TABLE_SUFFIXES:
            return format_filename(suffix) or "with no suffix"
        if checkpoint_of(entry).exists():
            return "earlier output"
        return "special" if entry.exists() and not entry.is_file() else None

    def _notes_in(self, path: Path, size: int, *, is_named: bool) -> Iterator[tuple[Note, float]]:
        if path.suffix.lower() not in TABLE_SUFFIXES and not (is_named and self._is_table(path)):
            yield _file_note(path, size), 1
            return
        row = None
        try:
            for row in self._columns.rows(path):
                note, has_id = note_of(row, path, self._columns)
                self._without_id += not has_id and not note.error
                yield note, row.share_read
        except MissingColumns:
            self._passed_over["without the columns"] += 1
        except TableError as error:
            if row:  # An error row would stand for any number of notes, and --resume lose them.
                raise
            yield Note(format_filename(path)).failed(error), 1

    def _is_table(self, path: Path) -> bool:
        """No note has a line that is a header, with both the id's column and the text's."""
        if path.suffix.lower() not in _MAY_BE_TABLES or not path.is_file():
            return False
        with suppress(OSError, TableError), path.open("rb") as file:
            opening = file.read(_PEEK_BYTES).replace(b"\0", b"").lower()
            if self._columns.text.lower().encode() in opening:
                row = next(replace(self._columns, id=self._columns.id or "id").rows(path), None)
                if row and not row.fault:
                    # A FHIR resource has both too, but its text is an object.
                    return not isinstance(row.cells[self._columns.text], dict)
        return False


def _file_note(path: Path, size: int) -> Note:
    note = Note(format_filename(path), path, size=size, suffix=path.suffix.lower())
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                content = file.read(min(size, LARGEST_DOCUMENT))
            return replace(note, digest=hashlib.sha256(content).digest())
    return note.loaded()  # A pipe, which no worker could open, or else an error.
