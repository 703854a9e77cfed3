"""A document's bytes -> text, or a refusal."""

from io import BytesIO

from notecoder.documents.document import DocumentError, UnsupportedFormat
from notecoder.text.decoding import decode


class NotText(DocumentError):
    """Broken text, or bytes that were never text."""


def text_of(data: bytes, charset: str | None = None) -> str:
    try:
        return "".join(decode(BytesIO(data), charset))
    except LookupError:
        raise UnsupportedFormat("Its charset is unknown. Send it as UTF-8.") from None
    except UnicodeError:
        if charset:
            raise NotText("It is not in the charset that it declares.") from None
        raise NotText(
            "It holds a broken character, or mixes encodings. Send it as UTF-8 throughout."
        ) from None


def not_text() -> NotText:
    return NotText(
        "It holds control characters, so it is not text in UTF-8, Windows-1252, "
        "or UTF-16 with a byte order mark or a charset."
    )
