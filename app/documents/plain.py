"""Bytes of plain text -> text."""

import codecs
import re

import charset_normalizer

from app.documents.document import DocumentError, UnsupportedFormat

# In order of trust. Left to choose among all encodings, it misreads short Windows-1252 notes.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Its test for plausible prose would refuse "T 38.5°", and much markup.
_ANY_MESS = 100.0
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Python also has codecs that are no charsets, such as punycode, so a name is never passed on.
_CHARSETS = {
    **{f"iso8859{part}": f"iso8859_{part}" for part in (*range(2, 12), *range(13, 17))},
    **{f"{name}{page}": f"cp{page}" for name in ("windows", "cp") for page in range(1250, 1259)},
    # As in browsers: what is labelled so often holds Windows' quotes and dashes.
    **dict.fromkeys(["iso88591", "latin1", "ascii", "usascii"], "cp1252"),
    "utf8": "utf_8",
    "utf16": "utf_16_le",
    "utf16le": "utf_16_le",
    "utf16be": "utf_16_be",
}


def decode(data: bytes, charset: str | None = None) -> str:
    """A byte order mark wins over `charset`."""
    if charset and not data.startswith(_MARKS):
        return _decode_as(data, charset)
    found = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=_ANY_MESS, preemptive_behaviour=False
    )
    for encoding in _ENCODINGS:
        for match in found:
            if encoding in match.could_be_from_charset:
                return str(match)
    raise not_text()


def not_text() -> DocumentError:
    return DocumentError(
        "It is not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark or a charset."
    )


def _decode_as(data: bytes, charset: str) -> str:
    codec = _CHARSETS.get(re.sub(r"[\W_]", "", charset).lower())
    if codec is None:
        raise UnsupportedFormat("Its charset must be UTF-8, UTF-16, Windows-125x or ISO-8859-x.")
    try:
        return data.decode(codec)
    except UnicodeDecodeError as error:
        raise DocumentError(
            f"It is not in the charset that it declares, at byte {error.start + 1}."
        ) from None
