"""What FHIR, C-CDA and HL7 v2 share in reading the documents that they enclose."""

import base64
from collections.abc import Callable, Iterable

from notecoder.documents.document import (
    Document,
    DocumentError,
    NoText,
    check_attachments,
    joined,
    still_standing,
)

# Bytes and their media type, which may be "".
ReadAttached = Callable[[bytes, str], Document]
Part = Callable[[], Document]

_PLAIN_ALPHABET = str.maketrans("-_", "+/", " \t\r\n")


def only_a_link() -> NoText:
    return NoText("Its attachment is only a link, and no link is followed. Send the data inline.")


def not_read(kind: str = "an attachment that is not text") -> NoText:
    return NoText(f"It holds {kind}, which is not read. Send the note's text.")


def from_base64(text: str) -> bytes:
    bare = text.translate(_PLAIN_ALPHABET).rstrip("=")
    try:
        return base64.b64decode(bare + "=" * (-len(bare) % 4), validate=True)
    except ValueError:
        raise DocumentError("Its attachment is not valid base64.") from None


def as_attached(text: str, media_type: str, read: ReadAttached) -> Document:
    """For an attachment that is written out, and so is decoded already."""
    return read(text.encode(errors="replace"), f"{media_type.partition(';')[0]};charset=utf-8")


def read_parts(parts: Iterable[Part], when_none: str) -> Document:
    """All that have text, with a warning if any has none."""
    documents, causes = [], []
    for count, part in enumerate(parts, 1):
        check_attachments(count)
        try:
            documents.append(part())
        except NoText as cause:
            causes.append(str(cause))
    if not documents:
        raise NoText(causes[0] if causes else when_none)
    return joined(still_standing(documents)).noting("unread_attachment" if causes else None)
