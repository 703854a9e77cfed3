"""Codes text files, one note each."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import BaseModel

from app.coding.coder import LONGEST_NOTE
from app.documents.plain import decode
from app.errors import UserError

# These would be read as one note, with their markup or their many rows, and coded wrongly.
_NOT_PLAIN_TEXT = frozenset(
    ".csv .tsv .jsonl .json .xlsx .xml .html .htm .rtf .hl7 .pdf .doc .docx".split()
)
_MOST_BYTES_A_CHARACTER = 4


class FailedNote(BaseModel):
    id: str
    error: str


def note_files(paths: Iterable[Path]) -> Iterator[Path]:
    """The files named, and the .txt files anywhere under the folders named."""
    for path in paths:
        if not path.is_dir():
            yield path
        elif found := sorted(p for p in path.rglob("*") if p.suffix.lower() == ".txt"):
            yield from found
        else:
            raise UserError(f"The folder {path} holds no .txt files.")


def read_note(path: Path) -> str:
    if path.suffix.lower() in _NOT_PLAIN_TEXT:
        raise UserError(f"Only plain text is read, and this is a {path.suffix} file.")
    try:
        too_large = path.stat().st_size > LONGEST_NOTE * _MOST_BYTES_A_CHARACTER
        text = "" if too_large else decode(path.read_bytes())
    except OSError as error:
        raise UserError(f"It cannot be read: {error.strerror}.") from None
    if too_large or len(text) > LONGEST_NOTE:
        raise UserError(f"The note is over {LONGEST_NOTE:,} characters.")
    if not text.strip():
        raise UserError("The note is blank.")
    return text
