"""Bytes or a file in any format that is read -> a Document."""

from pathlib import Path

from app.documents.document import (
    LARGEST_DOCUMENT,
    Document,
    DocumentError,
    TooLarge,
    UnsupportedFormat,
)
from app.documents.plain import decode

_TYPE_OF_SUFFIX = {
    ".txt": "text/plain",
    ".html": "text/html",
    ".htm": "text/html",
    ".rtf": "application/rtf",
    ".json": "application/fhir+json",
    ".xml": "application/xml",
    ".hl7": "x-application/hl7-v2+er7",
}
SUFFIXES = frozenset(_TYPE_OF_SUFFIX)


def read_document(data: bytes, media_type: str) -> Document:
    if len(data) > LARGEST_DOCUMENT:
        raise TooLarge("The document is over 10 MB.")
    if media_type != "text/plain" or data.startswith((b"%PDF", b"{\\rtf", b"MSH|")):
        raise UnsupportedFormat("Only plain text is read.")
    return Document(decode(data))


def read_file(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_DOCUMENT + 1)
    except OSError as error:
        raise DocumentError(f"It cannot be read: {error.strerror}.") from None
    return read_document(data, _TYPE_OF_SUFFIX.get(path.suffix.lower(), "text/plain"))
