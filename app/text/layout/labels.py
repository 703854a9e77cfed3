"""The labels in a line: words that name what follows them, as a heading or a question does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from notecoder.runtime.interruption import stopping_point
from notecoder.text.layout.lines import Line
from notecoder.text.layout.vocabulary import OPEN_NAMES, OPENERS
from notecoder.text.layout.words import Words
from notecoder.text.sections import FIRST_WORDS, HEADINGS, IGNORED, heading_key

_LONGEST_HEADING = 7  # In words.
_CELL_BREAKS = ("  ", "\t")
_COLON = re.compile(r"[ \t)\]*_]*+:(?!//)")
_QUESTION_MARK = re.compile(r"[)\]]?\?")
_DASH = re.compile(r" ?[-–—]{1,2}\s")


@dataclass(frozen=True, slots=True)
class Label:
    words: range
    section: int = 0  # The one that it names, if any.
    qualifiers: int = 0  # The words before that name: "Differential" of "Differential diagnosis".

    @property
    def name(self) -> range:
        return self.words[self.qualifiers :]


def find_labels(line: Line, words: Words) -> list[Label]:
    if line.names_columns:
        return []
    labels: list[Label] = []
    for label in _candidates(line, words):
        # "Assessment" of "Assessment Plan".
        while labels and labels[-1].words.stop > label.words.start:
            labels.pop()
        labels.append(label)
    return labels


def _candidates(line: Line, words: Words) -> Iterator[Label]:
    folded, written, gaps = words.tokens.words, words.tokens.written, words.gaps
    start, follows_label = line.words.start, False
    for end in range(start + 1, line.words.stop + 1):
        stopping_point()
        gap, ends_line = gaps[end], end == line.words.stop
        if words.opens[end - 1]:
            start, follows_label = end - 1, False
        if gap != " " and _closes_label(words, end):
            if follows_label:  # In "Fever: no, cough: yes", it starts after the first answer.
                start = _last_part(range(start, end), gaps, (",", *_CELL_BREAKS)).start
            named = range(start, end)
            if line.in_table and (cell := _last_part(named, gaps, _CELL_BREAKS)) != named:
                yield Label(cell)
            else:
                yield _ending_in_heading(line, named, folded) if _COLON.match(gap) else Label(named)
            start, follows_label = end, True
        elif end - start > _LONGEST_HEADING:
            continue
        elif not ends_line and gap == " " and written[end] in OPENERS:
            # A title and a heading may both have run into the text.
            capitals = (i for i in range(start, end) if written[i][0].isupper())
            if label := next(
                filter(None, (_heading(range(i, end), folded) for i in capitals)), None
            ):
                yield label
            start = label.words.start if label else end
        elif (
            folded[start] in FIRST_WORDS
            and _is_set_off(line, words, range(start, end))
            and (label := _heading(range(start, end), folded))
        ):
            yield label


def _closes_label(words: Words, end: int) -> bool:
    gap, folded = words.gaps[end], words.tokens.words
    if gap == ":" and end < len(folded) and folded[end - 1][-1].isdigit():  # A time or a ratio.
        return not folded[end][0].isdigit()
    return bool(_COLON.match(gap) or _QUESTION_MARK.match(gap))


def _last_part(words: range, gaps: list[str], breaks: tuple[str, ...]) -> range:
    parted = (i for i in reversed(words[1:]) if any(mark in gaps[i] for mark in breaks))
    return range(next(parted, words.start), words.stop)


def _heading(words: range, folded: list[str]) -> Label | None:
    section = HEADINGS.get(heading_key(folded[words.start : words.stop]))
    return Label(words, section) if section else None


def _ending_in_heading(line: Line, words: range, folded: list[str]) -> Label:
    for first in words[-_LONGEST_HEADING:]:
        key = heading_key(folded[first : words.stop])
        # "At goal:" and "History of:" name no section.
        if len(key) == 1 and (folded[first] == "at" or folded[words[-1]] == "of"):
            continue
        # One word at the end of a longer label ("cardiac exam:") is too weak a sign.
        if key in HEADINGS and (len(key) > 1 or first == words.start or "diagnosis" in key):
            # In mid-line, the earlier words are more likely the end of the section before.
            whole = words.start == line.words.start and len(words) <= _LONGEST_HEADING
            start = words.start if whole else first
            return Label(range(start, words.stop), HEADINGS[key], first - start)
    return Label(words)


def _is_set_off(line: Line, words: Words, label: range) -> bool:
    """Whether words with no colon fill their line, or did before the line breaks were lost."""
    written, gap = words.tokens.written, words.gaps[label.stop]
    if label.stop == len(written):
        return label == line.words and "\n" in gap and not gap.startswith((".", ","))
    if label == line.words:
        return not gap.startswith((".", ","))
    if not written[label.start][0].isupper() or written[label[-1]].lower() in IGNORED:
        return False
    if line.in_table:  # A table with no header may have a section in each row.
        fills_cell = label.start == line.words.start and gap != " " and not gap.strip(" \t|")
        return fills_cell and not line.under_header
    numbered = written[label.stop] == "1" and words.gaps[label.stop + 1].startswith(".")
    if numbered or gap == " • " or _DASH.match(gap):
        return True
    opens_name = len(label) == 1 and written[label.start].lower() in OPEN_NAMES
    return written[label.stop].istitle() and written[label.stop] != "I" and not opens_name
