"""Walks down a note's lines, keeping the headings, lead-ins and labels that are still open."""

from notecoder.runtime.interruption import stopping_point
from notecoder.text.layout.labels import Label
from notecoder.text.layout.reach import Governor
from notecoder.text.layout.shapes import Shape, ShapedLine
from notecoder.text.layout.spans import Span
from notecoder.text.layout.subheadings import is_subheading, starts_section
from notecoder.text.layout.words import Words
from notecoder.text.sections import LENGTHY, ONE_PARAGRAPH

_DEEPEST = 8
# In words. They bound the harm of a silencing section whose end was lost with the line breaks.
_LONGEST_PARAGRAPH = 100
_LONGEST_ITEM = 300
_LONGEST_NAME = 4
_LONGEST_PARENT = 8


class Outline:
    """From the word `changes[i]` on, `governing[i]` and `sections[i]` hold."""

    def __init__(self, words: Words, lines: list[ShapedLine]) -> None:
        self.headings: list[range] = []  # The words that only name a section.
        self.changes: list[int] = []
        self.governing: list[tuple[Span, ...]] = []
        self.sections: list[int] = []
        self._words = words
        self._open: list[Governor] = []
        # A lengthy section lasts to the next, past the labels that close its heading.
        self._lasting_section = 0
        for shaped in lines:
            stopping_point()
            self._enter(shaped)
            self._read_labels(shaped)
            self._lead_lines_below(shaped)

    def _enter(self, shaped: ShapedLine) -> None:
        for depth, governor in enumerate(self._open):
            if not governor.governs(shaped):
                del self._open[depth:]
                break
            governor.first, governor.latest = governor.first or shaped, shaped
        self._record(shaped.line.opening_word)

    def _read_labels(self, shaped: ShapedLine) -> None:
        stops = [label.words.start for label in shaped.labels] + [shaped.line.words.stop]
        self._end_overlong_section(shaped, stops[0])
        for label, stop in zip(shaped.labels, stops[1:], strict=True):
            stopping_point()
            self._close_earlier_label(shaped, label)
            if label.section and starts_section(label, shaped, self._open, self._words):
                self._open_section(shaped, label)
            else:
                self._record(label.words.start)
                self._push(shaped, label.words)
                self._end_with_sentence(shaped, label, stop)
            self._end_overlong_section(shaped, stop)

    def _close_earlier_label(self, shaped: ShapedLine, label: Label) -> None:
        """One label ends the one before, unless it is that one's first words."""
        if self._open and self._open[-1].words.stop == label.words.start:
            return
        while self._open and self._open[-1].source is shaped and not self._open[-1].section:
            self._open.pop()

    def _open_section(self, shaped: ShapedLine, label: Label) -> None:
        while self._open and not is_subheading(label, shaped, self._open[-1]):
            self._open.pop()
        if not any(governor.section for governor in self._open):
            self._lasting_section = label.section if label.section in LENGTHY else 0
        self.headings.append(label.name)
        self._record(label.words.start)
        self._push(shaped, label.words, label.section)

    def _end_with_sentence(self, shaped: ShapedLine, label: Label, stop: int) -> None:
        """A name at the start of a line governs all of it. A colon in prose does not."""
        if label.words.start == shaped.line.words.start and len(label.words) <= _LONGEST_NAME:
            return
        end = self._words.first_sentence(range(label.words.stop, stop)).stop
        if end < stop:
            self._open.pop()
            self._record(end)

    def _end_overlong_section(self, shaped: ShapedLine, before: int) -> None:
        for depth, governor in enumerate(self._open):
            if governor.section in ONE_PARAGRAPH:
                listed = governor.source is not shaped and governor.nests(shaped.line)
                start = shaped.line.words.start
                end = start + _LONGEST_ITEM if listed else governor.words.stop + _LONGEST_PARAGRAPH
                if end + 1 < before:
                    del self._open[depth:]
                    self._record(max(end + 1, self.changes[-1]))
                return

    def _lead_lines_below(self, shaped: ShapedLine) -> None:
        line, labels = shaped.line, shaped.labels
        rest = range(labels[-1].words.stop if labels else line.words.start, line.words.stop)
        if not rest or line.in_table:
            return
        if shaped.leads or shaped.shape is Shape.QUESTION:
            self._push(shaped, self._words.last_sentence(rest))
        elif line.mark and not labels:
            self._push(shaped, self._words.first_sentence(rest))
        elif not labels and (shaped.shape is Shape.PHRASE or len(rest) <= _LONGEST_PARENT):
            self._push(shaped, rest)

    def _push(self, shaped: ShapedLine, words: range, section: int = 0) -> None:
        del self._open[_DEEPEST - 1 :]
        marks = frozenset(
            line.mark
            for governor in self._open
            for line in (governor.source.line, (governor.first or governor.source).line)
            if line.mark and line.indent >= shaped.line.indent
        )
        self._open.append(Governor(words, self._words.span(words), shaped, section, marks))
        if words.stop < shaped.line.words.stop and (shaped.labels or section):
            self._record(words.stop)

    def _record(self, word: int) -> None:
        named = (governor.section for governor in reversed(self._open) if governor.section)
        self.changes.append(word)
        self.governing.append(tuple(governor.span for governor in self._open))
        self.sections.append(next(named, self._lasting_section))
