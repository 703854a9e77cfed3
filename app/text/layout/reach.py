"""How far down the page a heading, a lead-in or a question governs."""

from dataclasses import dataclass

from notecoder.text.layout.lines import LETTER, NUMBER, Line
from notecoder.text.layout.shapes import Shape, ShapedLine
from notecoder.text.layout.spans import Span
from notecoder.text.layout.vocabulary import REPLIES
from notecoder.text.sections import BY_ORGAN, BY_PROBLEM, LENGTHY, ONE_LIST, ONE_PARAGRAPH

_SUBDIVIDED = BY_PROBLEM | BY_ORGAN
_LONGEST_FIELD = 12  # In words.
_LONGEST_ABBREVIATION = 6  # In characters, with its colon.


@dataclass(slots=True)
class Governor:
    words: range
    span: Span
    source: ShapedLine
    section: int = 0
    outer_marks: frozenset[str] = frozenset()  # Those of the lists that it stands in.
    first: ShapedLine | None = None  # The first and the latest of the lines below it.
    latest: ShapedLine | None = None

    @property
    def ends_line(self) -> bool:
        return self.words.stop == self.source.line.words.stop

    @property
    def heads_list(self) -> bool:
        return self.first is not None and self.nests(self.first.line)

    def nests(self, line: Line) -> bool:
        """Whether the line is set deeper than this one, by its indent or its mark."""
        own = self.source.line
        if line.hashes:
            return line.hashes > own.hashes > 0 or (not own.mark and self.section in BY_PROBLEM)
        if line.indent > own.indent:
            return True
        # A centred heading stands to the right of its list.
        level = line.indent == own.indent or not (own.mark or self.outer_marks)
        return level and line.mark not in ("", own.mark) and line.mark not in self.outer_marks

    def governs(self, shaped: ShapedLine) -> bool:
        if self.section:
            return self._section_holds(shaped)
        if self.source.line.hashes:
            return self._problem_holds(shaped)
        if self.first is None:
            return self._opens_with(shaped)
        return self._list_holds(shaped.line) if self.heads_list else self._run_holds(shaped)

    def _opens_with(self, shaped: ShapedLine) -> bool:
        own, line = self.source, shaped.line
        announces = own.leads or own.shape is Shape.QUESTION
        if self.nests(line):
            return announces or not line.after_blank
        if not announces or line.mark or line.indent < own.line.indent:
            return False
        if own.shape is Shape.TITLE:
            return shaped.shape is not Shape.TITLE
        if own.shape is Shape.QUESTION:
            is_reply = line.text.partition(":")[0].lower() in REPLIES
            return is_reply or (
                shaped.shape in (Shape.PHRASE, Shape.PROSE) and not line.after_blank
            )
        return not (shaped.leads or own.line.mark)

    def _list_holds(self, line: Line) -> bool:
        assert self.first
        first = self.first.line
        if not self.nests(line):
            return False
        if not line.after_blank:
            return bool(line.mark) or line.indent >= min(first.indent, self.source.line.indent + 2)
        counts_on = line.mark in (NUMBER, LETTER) and not line.restarts_count
        return line.mark == first.mark and (first.after_blank or counts_on)

    def _run_holds(self, shaped: ShapedLine) -> bool:
        """With no mark or indent to go by, a list lasts while its lines look alike."""
        assert self.first and self.latest
        line, first = shaped.line, self.first
        if line.after_blank or line.hashes or shaped.shape is Shape.TITLE:
            return False
        if self.source.shape is Shape.QUESTION:
            return False
        if shaped.leads:
            return first.leads
        if self.nests(line):
            return True
        if first.shape is Shape.PHRASE:
            return shaped.shape is Shape.PHRASE
        if self.latest.shape is Shape.PROSE and first.line.text[0].islower():
            return False  # The lead-in's own sentence has ended.
        turns_to_prose = shaped.shape is Shape.PROSE and first.shape is not Shape.PROSE
        return self.source.shape is Shape.TITLE or not turns_to_prose

    def _problem_holds(self, shaped: ShapedLine) -> bool:
        """ "# AKI" governs up to the next problem, and so does a Markdown heading."""
        line = shaped.line
        if line.hashes:
            return self.nests(line)
        spaced_out = self.first is None or self.first.line.after_blank
        return not line.after_blank or spaced_out or self.nests(line)

    def _section_holds(self, shaped: ShapedLine) -> bool:
        own, line = self.source.line, shaped.line
        if line.hashes:
            return self.nests(line) or (self.section in BY_PROBLEM and own.hashes <= line.hashes)
        if own.mark and not own.hashes and not self.ends_line:  # A list item's own label.
            return self.nests(line)
        if self.first is None and self.ends_line:
            return not (own.mark and not own.hashes and line.mark == own.mark and self.outer_marks)
        if line.names_columns and self.section in ONE_LIST and not self.heads_list:
            return False
        if self.section in ONE_LIST and self.heads_list and self.ends_line:
            spaced_item = self.section not in ONE_PARAGRAPH and self.nests(line)
            return spaced_item or self._list_holds(line)
        if line.after_blank and self.section in ONE_PARAGRAPH:
            return False
        if self.nests(line):
            return True
        is_paragraph = self.section in LENGTHY and len(own.words) > _LONGEST_FIELD
        if self.ends_line or is_paragraph or self.section in _SUBDIVIDED:
            return not self._is_rival_heading(shaped)
        has_fields = self.source.labels[-1].words.start >= self.words.stop
        is_next_field = shaped.leads or (shaped.shape is Shape.FIELD and not has_fields)
        return not (line.after_blank or is_next_field)

    def _is_rival_heading(self, shaped: ShapedLine) -> bool:
        """A heading of no known section, set in capitals as this one is."""
        if self.section in _SUBDIVIDED or not shaped.leads or (self.first and self.first.leads):
            return False
        own = self.source.line
        written = own.text[self.span[0] - own.start : self.span[1] - own.start]
        return (
            written.isupper()
            and shaped.line.text.isupper()
            and len(shaped.line.text) > _LONGEST_ABBREVIATION
        )
