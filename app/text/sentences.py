"""Where sentences start, in prose, in lists and in hard-wrapped text."""

import re
from itertools import accumulate, pairwise

from notecoder.text.tokens import Tokens

_LINE_BREAK = re.compile(r"\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_STOP = re.compile(r"[.;!?•·▪●|]")
_LIST_MARK = re.compile(r"\s*(?:[-*#•·▪●–]|\d{1,2}[.)]\s+\S)")
_SHORTENED = frozenset({"dr", "mr", "mrs", "vs", "st", "approx", "staph"})
_GERMS = frozenset({"coli", "diff", "difficile", "pylori", "aureus", "influenzae", "pneumoniae"})
_CONNECTIVES = frozenset(
    """a an and any but by denied denies for from has had in is nor of on or the to was were
    with without""".split()
)
_DENIALS = frozenset({"no", "none", "negative", "absent", "denies", "denied"})
# Narrower text is taken for a list: nobody wraps prose so tightly.
_NARROWEST_WRAP = 28


def has_line_break(gap: str) -> bool:
    return _LINE_BREAK.search(gap) is not None


def has_blank_line(gap: str) -> bool:
    return len(_LINE_BREAK.findall(gap)) > 1


def sentence_starts(text: str, tokens: Tokens, gaps: list[str]) -> list[bool]:
    """For each token, whether it opens a sentence or a list line."""
    wraps = _wrapped_line_starts(text)
    words = tokens.words
    starts = [False] * len(words)
    for index in range(1, len(words)):
        gap = gaps[index]
        if gap == " " or _is_answer_cell(words[index], gap, gaps[index + 1]):
            continue
        if _STOP.search(gap) and not _is_shortening(words[index - 1], gap, words[index]):
            starts[index] = True
        elif breaks := list(_LINE_BREAK.finditer(gap)):
            runs_on = words[index - 1] in _CONNECTIVES or gap.startswith(",")
            line_start = tokens.ends[index - 1] + breaks[-1].end()
            listed = _LIST_MARK.match(text, line_start) is not None
            starts[index] = len(breaks) > 1 or not (line_start in wraps or (runs_on and not listed))
    if starts:
        starts[0] = True
    return starts


def _is_answer_cell(word: str, before: str, after: str) -> bool:
    """The "No" of "Pneumonia | No" belongs with the cell before it."""
    if word not in _DENIALS or before.strip(" \t") != "|":
        return False
    return after.strip(" \t.")[:1] in ("", "|", "\r", "\n") and after != " "


def _is_shortening(before: str, gap: str, after: str) -> bool:
    if gap.strip() != ".":
        return False
    dotted_letters = gap == "." and len(before) == len(after) == 1
    return before in _SHORTENED or after in _GERMS or dotted_letters


def _wrapped_line_starts(text: str) -> set[int]:
    """The offsets of lines that only continue the line above."""
    lines = text.splitlines(keepends=True)
    offsets = [0, *accumulate(map(len, lines))]
    lines = [line.rstrip() for line in lines]
    width = max(map(len, lines), default=0)
    full = [
        width >= _NARROWEST_WRAP and bool(below) and len(line) + len(below.split()[0]) >= width - 4
        for line, below in pairwise(lines)
    ]
    wrapped_throughout = sum(full) >= max(3, len(lines) // 3)
    wraps, stop_follows = set(), False
    for number in reversed(range(len(full))):
        line, below = lines[number], lines[number + 1].lstrip()
        stop_follows = "." in below or (stop_follows and offsets[number + 2] in wraps)
        same_case = below[:1].islower() or line.isupper()
        prose = same_case and (full[number] or (len(line) >= _NARROWEST_WRAP and "," in line))
        continues = prose or (full[number] and wrapped_throughout)
        if stop_follows and continues and not _LIST_MARK.match(below):
            wraps.add(offsets[number + 1])
    return wraps
