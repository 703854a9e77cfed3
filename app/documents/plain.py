"""Bytes of plain text -> text."""

import charset_normalizer
import webencodings

from notecoder.documents.document import DocumentError, UnsupportedFormat

# In order of trust. Left to choose, it misreads short notes.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Its test for plausible prose would refuse "T 38.5°", and much markup.
_ANY_MESS = 100.0


def decode(data: bytes, charset: str | None = None) -> str:
    """A byte order mark wins over `charset`."""
    if not charset:
        found = charset_normalizer.from_bytes(
            data, cp_isolation=_ENCODINGS, threshold=_ANY_MESS, preemptive_behaviour=False
        )
        if not found:
            raise not_text()
        return str(min(found, key=lambda match: _ENCODINGS.index(match.encoding)))
    try:
        return str(webencodings.decode(data, charset, "strict")[0])
    except LookupError:
        raise UnsupportedFormat("Its charset is unknown. Send it as UTF-8.") from None
    except UnicodeError:
        raise DocumentError("It is not in the charset that it declares.") from None


def not_text() -> DocumentError:
    return DocumentError(
        "It is not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark or a charset."
    )
