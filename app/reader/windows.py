"""Cuts a note into the short windows that the reader sees, each led by what governs it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from notecoder.runtime.interruption import stopping_point
from notecoder.text.note import Note
from notecoder.text.tokens import tokenize

NEW_LINE, BLANK_LINE, NEW_CELL, TICKED, UNTICKED = (f"[unused{n}]" for n in range(5))
NO_WORD = -1
LONGEST_WINDOW = 128

_MOST_BODY = 96
_MOST_LEAD_IN, _MOST_HEADER = 24, 4
_MOST_MARKS = 4  # Between two words. The rest of a ruled line says nothing more.
_MARK_NAMES = (BLANK_LINE, NEW_LINE, NEW_CELL, TICKED, UNTICKED, "-")
_MARK = re.compile(
    r"""(\n[^\S\n]*+\n\s*+) | (\n[^\S\n]*+) | (\t|\||[ ]{3,}+)
      | ([☑☒✓✔✅■]|\[[xX✓✔]\]|\([xX]\)) | ([☐□]|\[[ _]?\]|\([ ]\)) | ([-–—•·▪●○◦*]++)
      | ([.,;:!?()\[\]/+#<>=%"])\7*+""",
    re.VERBOSE,
)
_LINE_END = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")


class Token(NamedTuple):
    text: str  # A folded word, or a mark.
    start: int  # In the note.
    word: int = NO_WORD  # The first of the note's words that it stands for.
    governs: bool = False  # Brought in from a heading, a lead-in or a table's header row.


Window = list[Token]


def windows_of(note: Note) -> Iterator[Window]:
    """Every word of the note is in exactly one."""
    tokens = _tokens(note)
    starts = [token.start for token in tokens]

    def quoted(span: tuple[int, int], most: int) -> Window:
        first, end = (bisect_left(starts, edge) for edge in span)
        return [Token(t.text, t.start, governs=True) for t in tokens[max(first, end - most) : end]]

    headers = {
        bisect_left(starts, cell.start): quoted(cell.header, _MOST_HEADER)
        for cell in note.layout.cells
        if cell.header and cell.end > cell.start
    }
    body = [t for place, token in enumerate(tokens) for t in (*headers.get(place, ()), token)]
    for run in _runs(note, body):
        stopping_point()
        if any(token.word != NO_WORD for token in run):
            opening = _opening(run)
            lead_in = [
                token
                for start, end in note.layout.lead_ins(opening)
                if start < opening
                for token in (*quoted((start, end), _MOST_LEAD_IN), Token(":", end, governs=True))
            ]
            yield lead_in[-_MOST_LEAD_IN:] + run


def _tokens(note: Note) -> list[Token]:
    """As written: an abbreviation's sense is for the reader to judge."""
    written = tokenize(note.text)
    word_at = {start: word for word, start in reversed(list(enumerate(note.starts.tolist())))}
    sentence = [*note.sentence.tolist(), NO_WORD]
    words = [word_at.get(start, NO_WORD) for start in written.starts]
    tokens: list[Token] = []
    neighbours = pairwise([NO_WORD, *words, NO_WORD])
    gaps = zip(written.gaps(note.text), [0, *written.ends], neighbours, strict=True)
    for index, (gap, gap_start, (before, after)) in enumerate(gaps):
        if gap != " ":
            stopping_point()
            # Wrapped prose must read as it would on one line.
            wraps = sentence[before] == sentence[after] != NO_WORD
            tokens += (Token(mark, gap_start) for mark in _marks(gap, wraps))
        if index < len(words):
            tokens.append(Token(written.words[index], written.starts[index], after))
    return tokens


def _marks(gap: str, wraps: bool) -> list[str]:
    marks = [
        found[7] or _MARK_NAMES[(found.lastindex or 0) - 1]
        for found in _MARK.finditer(_LINE_END.sub("\n", gap))
    ]
    if wraps:
        marks = [mark for mark in marks if mark != NEW_LINE]
    if len(marks) > _MOST_MARKS:
        del marks[_MOST_MARKS // 2 : -_MOST_MARKS // 2]
    return marks


def _runs(note: Note, body: list[Token]) -> Iterator[Window]:
    """Whole sentences, as many as fit. A run also ends where its heading or its list does."""
    run: Window = []
    governing: set[tuple[int, int]] = set()
    for sentence in _sentences(note, body):
        ended = False
        if not run or run[-1].text in (NEW_LINE, BLANK_LINE):
            ended = not governing <= set(note.layout.lead_ins(_opening(sentence)))
        if run and (ended or len(run) + len(sentence) > _MOST_BODY):
            yield run
            run = []
        run += sentence
        # At its last word, since a heading stands in its first sentence and doesn't govern itself.
        governing = set(note.layout.lead_ins(_opening(sentence[::-1]))) if sentence else governing
    yield run


def _sentences(note: Note, body: list[Token]) -> Iterator[Window]:
    """A very long one is cut into parts."""
    sentence = note.sentence.tolist()
    words = [(place, sentence[t.word]) for place, t in enumerate(body) if t.word != NO_WORD]
    cuts = [
        _boundary(body, last, first)
        for (last, before), (first, after) in pairwise(words)
        if before != after
    ]
    for first, end in pairwise([0, *cuts, len(body)]):
        yield from (body[at : min(at + _MOST_BODY, end)] for at in range(first, end, _MOST_BODY))


def _boundary(body: list[Token], last: int, first: int) -> int:
    """Between two sentences' words. A heading or a bullet goes with what follows it."""
    for ends in ((NEW_LINE, BLANK_LINE), (".", ";", "!", "?")):
        for place in range(last + 1, first):
            if body[place].text in ends and not body[place].governs:
                return place + 1
    return last + 1


def _opening(run: Window) -> int:
    """Where its first word stands, be it a heading's."""
    own = (token.start for token in run if not token.governs and token.text[:1].isalnum())
    return next(own, run[-1].start)
