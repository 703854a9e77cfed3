"""OUT.resume, which says what an output was made from. It holds no note text and no id.

Format 2 is a line of JSON with the options, and then a line for each note: its fingerprint. That
line is written before the note's rows are. Format 1 was the JSON alone, with one digest of all
the input.
"""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from notecoder.bulk.note import Note
from notecoder.errors import UserError

FORMAT_VERSION = 2
_LONGEST_LINE = 4096
_FINGERPRINT = re.compile(rb"([0-9a-f]{16}) ([0-9a-f]{16})\n")
_FINGERPRINT_CUT_SHORT = re.compile(rb"[0-9a-f]{1,16}|[0-9a-f]{16} [0-9a-f]{0,16}")


class _Versioned(BaseModel):
    format_version: int


class Header(BaseModel, extra="forbid"):
    format_version: Literal[2] = 2
    made_with: dict[str, str]


class Format1(BaseModel, extra="forbid"):
    format_version: Literal[1]
    made_with: dict[str, str]
    notes: int
    digest: str  # Of the input, up to that many notes.


class Fingerprint(NamedTuple):
    """Each digest takes in all the notes before, so an id cannot be found by trying every one."""

    input: bytes
    rows: bytes


def resume_file_of(output: Path) -> Path:
    """Beside the file itself, so that a link to an output finds it too."""
    target = Path(os.path.realpath(output)) if output.is_symlink() else output
    return target.with_name(f"{target.name}.resume")


def read_header(file: BinaryIO, path: Path) -> Header | Format1:
    line = file.readline(_LONGEST_LINE)
    try:
        if (version := _Versioned.model_validate_json(line).format_version) > FORMAT_VERSION:
            raise UserError(f"{path} has format {version}, which needs a newer notecoder.")
        if version == 1 and not file.read(1):
            return Format1.model_validate_json(line)
        return Header.model_validate_json(line)
    except ValidationError:
        raise not_a_resume_file(path) from None


def read_fingerprints(file: BinaryIO, path: Path) -> Iterator[Fingerprint]:
    while line := file.readline(_LONGEST_LINE):
        if found := _FINGERPRINT.fullmatch(line):
            yield Fingerprint(*found.groups())
        elif not _FINGERPRINT_CUT_SHORT.fullmatch(line):
            raise not_a_resume_file(path)


def not_a_resume_file(path: Path) -> UserError:
    return UserError(
        f"{path} is not notecoder's, or is damaged, and the run needs that name. Name a new --out,"
        " or move it away: without it, --resume checks only the ids and the model."
    )


class ResumeFileWriter:
    """Writes to a nameless draft until `install`, so that a refused run changes nothing."""

    def __init__(self, path: Path, made_with: dict[str, str]) -> None:
        self.path = path
        self._input, self._rows = hashlib.sha256(), hashlib.sha256()
        self._file: BinaryIO = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115
        self._file.write(Header(made_with=made_with).model_dump_json().encode() + b"\n")

    def add(self, note: Note, rows: bytes) -> Fingerprint:
        self._input.update(note.id.encode() + b"\0" + note.digest)
        self._rows.update(rows)
        digests = (digest.hexdigest()[:16].encode() for digest in (self._input, self._rows))
        fingerprint = Fingerprint(*digests)
        self._file.write(b"%s %s\n" % fingerprint)
        return fingerprint

    def flush(self) -> None:
        self._file.flush()

    def install(self) -> None:
        """By a rename, so that a kill leaves the old file or the new. Its mode is 0600."""
        descriptor, name = tempfile.mkstemp(prefix=".notecoder-", dir=self.path.parent)
        try:
            with os.fdopen(descriptor, "wb") as copy:
                self._file.seek(0)
                shutil.copyfileobj(self._file, copy)
            Path(name).replace(self.path)
        except BaseException:
            Path(name).unlink(missing_ok=True)
            raise
        self._file.close()
        self._file = self.path.open("ab")

    def close(self) -> None:
        self._file.close()
