"""Bytes -> text, for documents and tables alike."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import webencodings

# As `errors`, it leaves half a surrogate pair, which no sound text holds, for each bad byte.
MARK_ERRORS = "notecoder.mark"
codecs.register_error(MARK_ERRORS, lambda error: ("\udcff", error.end))

_CHUNK_BYTES = 2**16
# Windows-1252 spells one by chance mostly where punctuation follows a word like "BARRÉ" or
# "fiancé", and where a no-break space or a fraction follows a multiplication sign.
_UTF_8_CHARACTER = re.compile(
    rb"[\xc2-\xf4][\x80-\xbf](?<![A-Z]{2}\xc9[\x85\x92\x94\x96\xa0])"
    rb"(?<!\xd7[\xa0\xbc-\xbe])(?!(?<=[a-z]\xe9[\x85\x92\x94\xa0])[\x85\x94\x96\x97\xa0\xbb])"
    rb"(?:(?<=[\xc2-\xdf].)|(?<=[\xe0-\xef].)[\x80-\xbf]|[\x80-\xbf]{2})"
)


def decode(source: BinaryIO, charset: str | None = None, errors: str = "strict") -> Iterator[str]:
    """The text, in pieces. A byte order mark wins over `charset`.

    With neither, one character of UTF-8 makes it all UTF-8, and it is otherwise Windows-1252.
    Detectors instead rule out UTF-8 at one stray byte, and so garble every other accent.
    """
    # To the end of a line, so that no character is cut in two.
    chunks = partial(iter, lambda: source.read(_CHUNK_BYTES) + source.readline(2**24), b"")
    charset = charset or ("utf-8" if any(map(_UTF_8_CHARACTER.search, chunks())) else "cp1252")
    source.seek(0)
    pieces: Iterator[str] = webencodings.iter_decode(chunks(), charset, errors)[0]
    return pieces
