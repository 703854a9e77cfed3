"""The notes in the files, folders and tables that were named, always in the same order."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from typer import format_filename

from notecoder.bulk.earlier_output import opens_as_an_output
from notecoder.bulk.fhir_export import export_notes, is_export, is_gzipped_export
from notecoder.bulk.note import Note
from notecoder.bulk.options import Options
from notecoder.bulk.resume_file import resume_file_of
from notecoder.bulk.stays import stays_of
from notecoder.bulk.table_notes import Columns, note_of, opening_of
from notecoder.documents.document import LARGEST_DOCUMENT, Document
from notecoder.documents.formats import SUFFIXES
from notecoder.errors import UserError
from notecoder.tables.json_lines import NOT_AN_OBJECT
from notecoder.tables.reading import TABLE_SUFFIXES, MissingColumns, TableError

# Excel saves tab-separated text as .txt, and many exporters save JSON Lines as .json.
_MAY_BE_TABLES = (".txt", ".json", ".dat", "")
LATER_SUFFIXES = (".pdf", ".docx")  # Which earlier releases passed over in a folder.
_KINDS_NAMED = 5


class Archive:
    def __init__(
        self,
        paths: Sequence[Path],
        columns: Columns,
        options: Options,
        code_systems: Collection[str],
        is_own: Callable[[Path], bool],
        *,
        reads_later_formats: bool = True,
    ) -> None:
        """`is_own` knows the files that the run writes, which may lie among its input.

        An output that was begun before PDF, DOCX and bulk exports were read goes on without them.
        """
        self._reads_later_formats = reads_later_formats
        self._skipped: Counter[str] = Counter()
        self._paths = paths
        self._columns = columns
        self._options, self._code_systems = options, code_systems
        self._is_own = is_own
        self.has_tables = self.has_exports = False
        self._piped: dict[Path, Note] = {}
        self._passed_over: Counter[str] = Counter()
        self._without_id = self._unread_dates = self._without_encounter = 0
        self._bytes = sum(map(self._check, paths))

    def notes(self) -> Iterator[Note]:
        """From the first, each time."""
        return stays_of(self._each_note()) if self._columns.encounter else self._each_note()

    def _each_note(self) -> Iterator[Note]:
        self._passed_over.clear()
        self._skipped.clear()
        self._without_id = self._unread_dates = self._without_encounter = bytes_read = 0
        for named in self._paths:
            for path, size in self._files(named):
                for note, share in self._notes_in(path, size, is_named=path is named):
                    self._without_encounter += not (note.in_stay or note.error)
                    yield replace(note, share_read=(bytes_read + share * size) / (self._bytes or 1))
                bytes_read += size

    def remarks(self) -> Iterator[str]:
        """On what has been read so far."""
        for what, counts in (("Files", self._passed_over), ("FHIR resources", self._skipped)):
            if total := counts.total():
                kinds = [f"{n:,} {kind}" for kind, n in counts.most_common(_KINDS_NAMED)]
                more = ["and others"] * (len(counts) > _KINDS_NAMED)
                yield f"{what} passed over: {total:,} ({', '.join(kinds + more)})."
        if not self._reads_later_formats and self._passed_over.keys() & LATER_SUFFIXES:
            yield "This output was begun without PDF and DOCX files. Code them to a new --out."
        if self._columns.encounter and self._without_encounter:
            yield f"Notes with no encounter, each coded alone: {self._without_encounter:,}."
        if self._without_id and not self._columns.encounter:
            yield (
                f"Rows with no id, named by their file and row: {self._without_id:,}."
                + ("" if self._columns.id else " --id-column names a column other than 'id'.")
            )
        if self._unread_dates:
            yield (
                f"ICD-9 rows whose 'date' was not understood, and is not the one echoed:"
                f" {self._unread_dates:,}. Write YYYY-MM-DD, or give --date-order."
            )

    def has_column(self, column: str) -> bool:
        return self.has_tables and any(
            self._is_table(file, is_named=file is path) and self._columns.has(column, file)
            for path in self._paths
            for file, _ in self._files(path)
        )

    def _check(self, path: Path) -> int:
        """Gives its size. A slip in the command is better found now than hours into the run."""
        files = total = 0
        for file, size in self._files(path):
            self.has_tables = self.has_tables or self._is_table(file, is_named=file is path)
            self.has_exports = self.has_exports or self._is_export(file)
            files, total = files + 1, total + size
        if path.is_dir():
            if not files:
                raise UserError(f"The folder {path} holds no .txt files, other notes or tables.")
        elif files and path.suffix.lower() in TABLE_SUFFIXES and not self._is_export(path):
            try:
                next(self._columns.rows(path), None)
            except MissingColumns as error:
                hint = "--text-column and --id-column name other columns."
                hint += " So does --encounter-column." * bool(self._columns.encounter)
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

    def _reason_to_pass(self, entry: Path) -> str | None:
        suffix = entry.suffix.lower()
        if entry.name.startswith((".", "~$")):  # The second is the lock on an open Office file.
            return "hidden"
        if entry.is_dir():
            return "linked folder" if entry.is_symlink() else None
        is_read = suffix in SUFFIXES | TABLE_SUFFIXES or is_gzipped_export(entry)
        if not is_read or (suffix in (*LATER_SUFFIXES, ".gz") and not self._reads_later_formats):
            return format_filename(suffix) or "with no suffix"
        if entry.exists() and not entry.is_file():
            return "special"
        is_output = os.path.lexists(resume_file_of(entry)) and opens_as_an_output(entry)
        return "earlier output" if is_output else None

    def _notes_in(self, path: Path, size: int, *, is_named: bool) -> Iterator[tuple[Note, float]]:
        if self._is_export(path):
            yield from export_notes(path, self._options.code_system, self._skipped)
            return
        if not self._is_table(path, is_named=is_named):
            yield self._file_note(path, size), 1
            return
        row = None
        try:
            for row in self._columns.rows(path):
                note, has_id = note_of(row, path, self._columns, self._options, self._code_systems)
                self._unread_dates += note.has_unread_date
                self._without_id += not has_id and not note.error
                yield note, row.share_read
        except MissingColumns:
            self._passed_over["without the columns"] += 1
        except TableError as error:
            if row:  # An error row would stand for any number of notes, and --resume lose them.
                raise
            yield Note(format_filename(path), self._options.code_system).failed(error), 1

    def _is_export(self, path: Path) -> bool:
        return self._reads_later_formats and is_export(path, self._columns.text)

    def _is_table(self, path: Path, *, is_named: bool) -> bool:
        """No note has a line that is a header, with both the id's column and the text's."""
        if path.suffix.lower() in TABLE_SUFFIXES:
            return not self._is_export(path)
        if not (is_named and path.suffix.lower() in _MAY_BE_TABLES and os.path.isfile(path)):  # noqa: PTH113
            return False
        with suppress(OSError, TableError):
            if self._columns.text.lower().encode() in opening_of(path).lower():
                row = next(replace(self._columns, id=self._columns.id or "id").rows(path), None)
                if row and row.fault != NOT_AN_OBJECT:
                    # A FHIR resource has both too, but its text is an object.
                    return not isinstance(row.cells[self._columns.text], dict)
        return False

    def _file_note(self, path: Path, size: int) -> Note:
        note = Note(
            format_filename(path),
            self._options.code_system,
            path,
            size=size,
            suffix=path.suffix.lower(),
        )
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as file:
                    digest = hashlib.sha256(file.read(min(size, LARGEST_DOCUMENT))).digest()
                return replace(note, digest=digest, format_1_digest=digest)
        # A pipe, which no worker could open and which can be read only once, or else an error.
        note = self._piped.get(path) or note.loaded()
        if isinstance(document := note.content, Document):
            wording = f"{document.age} {document.sex} {document.text}".encode()
            note = replace(note, digest=hashlib.sha256(wording).digest())
        if not os.path.isfile(path):  # noqa: PTH113
            self._piped[path] = note
        return note
