"""Joins the lines of hard-wrapped prose, and leaves list items and table rows apart."""

import re
from dataclasses import replace
from itertools import pairwise

from notecoder.runtime.interruption import stopping_point
from notecoder.text.layout.lines import Line
from notecoder.text.layout.vocabulary import CONNECTIVES
from notecoder.text.sections import section_named
from notecoder.text.tokens import Tokens

_FIELD = re.compile(
    r"[A-Z][\w/&'’()-]{0,30}(?: [\w/&'’()-]{1,30}){0,4}(?:[:?]|(?<=\w)-(?= ))(?:\s|$)"
)
# Narrower text is taken for a list: nobody wraps prose so tightly.
_NARROWEST_WRAP = 28
_RAGGED_EDGE = 4  # In characters.


def join_wrapped(text: str, tokens: Tokens, lines: list[Line]) -> list[Line]:
    joined: list[Line] = []
    starts = [number for number, runs in enumerate(_continuations(tokens, lines)) if not runs]
    for start, end in pairwise([*starts, len(lines)]):
        line, last = lines[start], lines[end - 1]
        if last is not line:
            words = range(line.words.start, last.words.stop)
            line = replace(line, text=text[line.start : last.end], words=words)
        joined.append(line)
    return joined


def ends_in_connective(line: Line, tokens: Tokens) -> bool:
    last = line.words[-1]
    is_letter = tokens.written[last] == "A" and not line.text.isupper()  # "Hepatitis A".
    return tokens.words[last] in CONNECTIVES and tokens.ends[last] == line.end and not is_letter


def _continuations(tokens: Tokens, lines: list[Line]) -> list[bool]:
    """For each line, whether it only continues the one above."""
    width = max((_width(line) for line in lines if not line.in_table), default=0)
    full = [_is_full(line, below, width) for line, below in pairwise(lines)]
    blanks = sum(line.after_blank for line in lines)
    wrapped_throughout = sum(full) >= max(3, (len(lines) + blanks) // 3)
    continues = [False] * (len(lines) + 1)
    stop_follows = False
    for number in reversed(range(1, len(lines))):
        stopping_point()
        line, below = lines[number - 1], lines[number]
        stop_follows = "." in below.text or (stop_follows and continues[number + 1])
        # The word "non-healing" may be broken at its hyphen.
        continues[number] = tokens.ends[line.words[-1]] > below.margin
        if continues[number] or below.after_blank or below.mark or line.in_table or line.underlined:
            continue
        if line.text.endswith(",") or ends_in_connective(line, tokens):
            continues[number] = not _opens_list(line, lines[number : number + 2], full[number - 1])
        elif not line.text.endswith(":"):
            is_full, lower = full[number - 1], below.text[:1].islower()
            long = _width(line) >= _NARROWEST_WRAP
            prose = (lower or line.text.isupper()) and (is_full or (long and "," in line.text))
            hangs = bool(line.mark) and below.indent == line.start - line.margin
            wrapped = stop_follows and (prose or (is_full and wrapped_throughout))
            fits = wrapped or (hangs and is_full and lower)
            continues[number] = fits and not _stands_alone(line, below)
    return continues[:-1]


def _width(line: Line) -> int:
    return line.end - line.margin


def _is_full(line: Line, below: Line, width: int) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    if width < _NARROWEST_WRAP or below.after_blank or line.in_table:
        return False
    return _width(line) + len(below.text.split(maxsplit=1)[0]) >= width - _RAGGED_EDGE


def _opens_list(line: Line, following: list[Line], is_full: bool) -> bool:
    """ "Watch for" above two items is their lead-in, not the start of the first."""
    if len(following) < 2 or line.text.endswith(","):
        return False
    first, second = following
    if second.after_blank or second.mark or first.indent != second.indent:
        return False
    if first.text.endswith((",", ".")):
        return False
    indented = first.indent > line.start - line.margin
    short = max(len(first.text), len(second.text)) < _NARROWEST_WRAP
    return (indented and not is_full) or (short and (indented or not line.mark))


def _stands_alone(line: Line, below: Line) -> bool:
    """A heading or a form's field starts afresh, however full the line above is."""
    if "...." in below.text:  # Dots that lead to an answer.
        return True
    if field := _FIELD.match(below.text):
        # But the wrap may have fallen inside a heading.
        return not section_named(f"{line.text.rsplit(maxsplit=1)[-1]} {field[0]}")
    return line.text.endswith(".") and bool(section_named(below.text))
