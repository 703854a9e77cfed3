"""Bytes of plain text -> text."""

import charset_normalizer

from app.errors import UserError

# Left to choose among all encodings, it misreads short Windows-1252 notes.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    found = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    if found is None:
        raise UserError("It is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(found)
