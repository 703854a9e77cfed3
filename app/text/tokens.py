"""Words with their offsets, folded so that case, accents and apostrophes don't matter."""

import re
import unicodedata
from dataclasses import dataclass

from notecoder.text.escapes import ShownText, without_escapes

_LETTERS = r"[^\W_]+(?:[\u0300-\u036f\u00ad]+[^\W_]*)*+"
_WORD = re.compile(
    rf"""[a-z](?:/[a-z]){{1,3}}(?![\w/])  # s/p, n/v/d
       | [a-z]&[a-z]\b              # D&C
       | \d+(?:\.\d+)+              # 38.5
       | (?:non[-\u2010\u2011\s]\s{{0,2}})?{_LETTERS}(?:['’ʼ`´]{_LETTERS})?""",
    re.IGNORECASE | re.VERBOSE,
)
_POSSESSIVE = re.compile(r"['’ʼ`´]s$")
_UNWRITTEN = re.compile(r"['’ʼ`´\-\u2010\u2011\u00ad\s\u0300-\u036f]")


@dataclass(frozen=True)
class Tokens:
    """Parallel lists. `words[i]` is `written[i]` folded, and that is `text[starts[i]:ends[i]]`.

    Escape sequences are left out of words and gaps, though the offsets count them.
    """

    words: list[str]
    written: list[str]
    starts: list[int]
    ends: list[int]

    def gaps(self, text: str) -> list[str]:
        """What stands before each word, and last what follows the final one."""
        bounds = zip([0, *self.ends], [*self.starts, len(text)], strict=True)
        gaps = [text[start:end] for start, end in bounds]
        return gaps if without_escapes(text) == text else list(map(without_escapes, gaps))


def tokenize(text: str) -> Tokens:
    shown = ShownText(text)
    spans = [found.span() for found in _WORD.finditer(shown.text)]
    written = [shown.text[start:end] for start, end in spans]
    return Tokens(
        list(map(fold, written)),
        written,
        shown.starts([start for start, _ in spans]),
        shown.ends([end for _, end in spans]),
    )


def fold(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word.lower()
    bare = _POSSESSIVE.sub("", without_escapes(word).casefold())
    return _UNWRITTEN.sub("", unicodedata.normalize("NFKD", bare)).lower()
