"""The labels of a form's empty tick boxes, which name what the patient does not have."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from notecoder.text.tokens import Tokens

_TICKED = re.compile(r"[☑☒]|\[[xX✓✔]\]")
_BOX = re.compile(rf"{_TICKED.pattern}|☐|\[ \]")
_LINE = re.compile(r"[^\r\n]+")


def unticked_words(text: str, tokens: Tokens) -> set[int]:
    return {
        index
        for start, end in _unticked_labels(text)
        for index in range(bisect_left(tokens.starts, start), bisect_left(tokens.starts, end))
    }


def _unticked_labels(text: str) -> Iterator[tuple[int, int]]:
    # With no tick anywhere, brackets are more likely a to-do list or a name taken out.
    empty = ("☐", "[ ]") if _TICKED.search(text) else ("☐",)
    if not any(box in text for box in empty):
        return
    for line in _LINE.finditer(text):
        if not (boxes := list(_BOX.finditer(text, *line.span()))):
            continue
        starts = [line.start(), *(box.end() for box in boxes)]
        ends = [*(box.start() for box in boxes), line.end()]
        between = list(zip(starts, ends, strict=True))
        before, after = (text[start:end] for start, end in (between[0], between[-1]))
        trailing = not any(map(str.isalnum, after)) and any(map(str.isalnum, before))
        labels = between[:-1] if trailing else between[1:]
        for box, (start, end) in zip(boxes, labels, strict=True):
            if box[0] in empty:
                yield _own_sentence(text, start, end, trailing)


def _own_sentence(text: str, start: int, end: int, trailing: bool) -> tuple[int, int]:
    if trailing:
        return max(start, text.rfind(". ", start, end)), end
    stop = text.find(". ", start, end)
    return start, end if stop < 0 else stop
