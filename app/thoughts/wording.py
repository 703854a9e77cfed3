"""Finds the self-harm wording that self_harm.toml lists."""

import re
import tomllib
from bisect import bisect_left, bisect_right
from itertools import accumulate
from pathlib import Path

from notecoder.text.tokens import tokenize
from notecoder.thoughts.spans import Span

_RULES = tomllib.loads(Path(__file__).with_name("self_harm.toml").read_text(encoding="utf-8"))
_SPELLINGS = {
    written: meant for meant, forms in _RULES["spellings"].items() for written in forms.split()
}
# "k1ll" and "su!cide" get past content filters, and the habit carries over.
_DISGUISE = re.compile(r"(?<=[a-z])[1!*30@$](?=[a-z0-9])", re.IGNORECASE)
_DISGUISED_LETTERS = dict(zip("1!*30@$", "iiieoas", strict=True))
# One line break may be only a wrapped line.
_BREAK = re.compile(r"[.!?;,]|\n\s*\n")


def _compile(patterns: str) -> list[re.Pattern[str]]:
    expanded = re.sub(r"<(\w+)>", lambda term: _RULES["terms"][term[1]], patterns)
    return [re.compile(rf"\b(?:{line})\b") for line in expanded.splitlines()]


_FLAGGED = _compile(_RULES["flagged"])
_HARMLESS = _compile(_RULES["harmless"])
_ROUTINE = _compile(_RULES["routine"])


def find_wording(text: str) -> list[Span]:
    """Matches may overlap. The text is read as written, and again with disguises undone."""
    undisguised = _DISGUISE.sub(lambda mark: _DISGUISED_LETTERS[mark[0]], text)
    readings = {text, undisguised}
    bounds = {bound for reading in readings for bound in _matches(reading, _FLAGGED, _HARMLESS)}
    return [Span.of(text, start, end) for start, end in sorted(bounds)]


def without_routine(text: str) -> str:
    for start, end in _matches(text, _ROUTINE, []):
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _matches(
    text: str, wanted: list[re.Pattern[str]], unless: list[re.Pattern[str]]
) -> list[tuple[int, int]]:
    tokens = tokenize(text)
    pieces = [
        _SPELLINGS.get(word, word) + (" . " if _BREAK.search(gap) else " ")
        for word, gap in zip(tokens.words, tokens.gaps(text)[1:], strict=True)
    ]
    folded = "".join(pieces).rstrip()
    found = [match.span() for pattern in wanted for match in pattern.finditer(folded)]
    if not found:
        return []
    idioms = [match.span() for pattern in unless for match in pattern.finditer(folded)]
    piece_ends = list(accumulate(map(len, pieces)))
    return [
        (tokens.starts[bisect_right(piece_ends, start)], tokens.ends[bisect_left(piece_ends, end)])
        for start, end in found
        if not any(start < idiom_end and idiom_start < end for idiom_start, idiom_end in idioms)
    ]
