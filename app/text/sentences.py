"""Where sentences start."""

import re
from collections.abc import Iterable, Iterator

from notecoder.runtime.interruption import stopping_point

_STOP = re.compile(r"[.;!?•·▪●|]")
_SHORTENED = frozenset("dr mr mrs vs st approx staph incl excl esp eg ie".split())
_GERMS = frozenset({"coli", "diff", "difficile", "pylori", "aureus", "influenzae", "pneumoniae"})
_RHYTHMS = frozenset({"fib", "flutter", "tach"})
_NUMBERED = frozenset("stage type grade class level day x of to".split())
_DENIALS = frozenset({"no", "none", "negative", "absent", "denies", "denied"})


def sentence_starts(words: list[str], gaps: list[str], line_starts: Iterable[int]) -> list[bool]:
    """For each word, whether it opens a sentence. Those at `line_starts` always do."""
    starts = [False] * len(words)
    for index in range(1, len(words)):
        gap = gaps[index]
        if gap != " " and _STOP.search(gap):
            stopping_point()
            starts[index] = not (
                _is_answer_cell(words[index], gap, gaps[index + 1])
                or _is_shortening(words[index - 1], gap, words[index])
            )
    for index in line_starts:
        starts[index] = True
    for index in _run_in_items(words, gaps, starts):
        starts[index] = True
    return starts


def _run_in_items(words: list[str], gaps: list[str], starts: list[bool]) -> Iterator[int]:
    """The 2 of "1. Kidney disease 2. Gout" numbers the list, and is no stage."""
    expected = ""
    for index, word in enumerate(words[:-1]):
        if word.isdecimal() and len(word) < 3 and gaps[index + 1].rstrip(" ") in (".", ")"):
            opens = starts[index] or not index or ":" in gaps[index]
            is_next = word == expected and words[index - 1] not in _NUMBERED
            if gaps[index + 1].endswith(" ") and (opens or (is_next and gaps[index].isspace())):
                expected = str(int(word) + 1)
                if not opens:
                    yield index


def _is_answer_cell(word: str, before: str, after: str) -> bool:
    """The "No" of "Pneumonia | No" belongs with the cell before it."""
    if word not in _DENIALS or before.strip(" \t") != "|":
        return False
    return after.strip(" \t.")[:1] in ("", "|", "\r", "\n") and after != " "


def _is_shortening(before: str, gap: str, after: str) -> bool:
    if gap.strip() != ".":
        return False
    dotted_letters = gap == "." and len(before) == len(after) == 1
    is_rhythm = before in ("a", "v") and after in _RHYTHMS
    return before in _SHORTENED or after in _GERMS or is_rhythm or dotted_letters
