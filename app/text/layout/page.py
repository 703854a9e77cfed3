"""The layout pass: lines, then tables, wraps and labels, then what governs what."""

from dataclasses import dataclass
from itertools import pairwise

from notecoder.runtime.interruption import stopping_point
from notecoder.text.escapes import ShownText
from notecoder.text.layout.lines import split_lines
from notecoder.text.layout.outline import Outline
from notecoder.text.layout.shapes import is_answer, shape_lines
from notecoder.text.layout.spans import Layout
from notecoder.text.layout.tables import mark_tables
from notecoder.text.layout.words import Words
from notecoder.text.layout.wraps import join_wrapped
from notecoder.text.sentences import sentence_starts
from notecoder.text.tokens import tokenize


@dataclass(frozen=True)
class Page:
    words: Words
    headings: list[range]  # The words that only name a section.
    sections: list[int]  # One a word.
    layout: Layout


def find_layout(text: str) -> Layout:
    shown = ShownText(text)
    return read_page(shown.text).layout.in_original(shown)


def read_page(text: str) -> Page:
    """`text` has no escape sequences."""
    tokens = tokenize(text)
    stopping_point()
    gaps = tokens.gaps(text)
    lines = split_lines(text, tokens)
    cells = mark_tables(text, lines)
    lines = join_wrapped(text, tokens, lines)
    # A "No" on a line of its own belongs with its question.
    line_starts = [
        line.opening_word for line in lines if line is lines[0] or not is_answer(line, tokens)
    ]
    words = Words(tokens, gaps, sentence_starts(tokens.words, gaps, line_starts))
    outline = Outline(words, shape_lines(lines, words))
    runs = pairwise([*outline.changes, len(tokens.words)])
    sections = [s for s, run in zip(outline.sections, runs, strict=True) for _ in range(*run)]
    # A line's lead-ins hold from its margin, so that they cover its bullet or tick box.
    margins = {line.opening_word: line.margin for line in lines}
    changes = [margins.get(word, tokens.starts[word]) for word in outline.changes]
    return Page(words, outline.headings, sections, Layout(changes, outline.governing, cells))
