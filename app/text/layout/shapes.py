"""What each line is, judged by its own words and its neighbours'."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from notecoder.runtime.interruption import stopping_point
from notecoder.text.layout.labels import Label, find_labels
from notecoder.text.layout.lines import NUMBER, Line
from notecoder.text.layout.vocabulary import LIST_NAMES, POINTERS
from notecoder.text.layout.words import Words
from notecoder.text.layout.wraps import ends_in_connective
from notecoder.text.tokens import Tokens

_LONGEST_TITLE = 7  # In words.
_LONGEST_PHRASE = 12
_PAIRING = re.compile(r"\S ?(?:[-–—=]|->|\.\.\.) ")


class Shape(Enum):
    TITLE = auto()  # Resolved problems
    LEAD_IN = auto()  # She denies:
    QUESTION = auto()  # Any falls?
    FIELD = auto()  # Falls: none
    PHRASE = auto()  # night sweats
    PROSE = auto()


@dataclass(slots=True)
class ShapedLine:
    line: Line
    labels: list[Label]
    shape: Shape

    @property
    def leads(self) -> bool:
        return self.shape in (Shape.TITLE, Shape.LEAD_IN)

    @property
    def is_pair(self) -> bool:
        """A field with a dash or dots for its colon."""
        return self.shape is Shape.PHRASE and _PAIRING.search(self.line.text) is not None


def shape_lines(lines: list[Line], words: Words) -> list[ShapedLine]:
    shaped = []
    for line in lines:
        labels = find_labels(line, words)
        shaped.append(ShapedLine(line, labels, _own_shape(line, labels, words.tokens)))
    first_field = None
    for number, (this, below) in enumerate(pairwise(shaped)):
        stopping_point()
        if this.shape is Shape.TITLE and _are_siblings(this.line, below.line):
            # "- Anesthesia", among an operation's risks, heads nothing.
            this.labels, this.shape = [], Shape.PHRASE
        if this.shape is not Shape.PHRASE or this.line.in_table:
            continue
        if is_answer(below.line, words.tokens):
            this.shape = Shape.QUESTION
            continue
        # A form may ask the same things about one problem after another.
        field = below.line.text.partition(":")[0] if below.shape is Shape.FIELD else None
        repeats = field is not None and field == first_field and not this.line.mark
        if repeats or _is_title(shaped[number - 1] if number else None, this, below, words.tokens):
            this.shape, first_field = Shape.TITLE, field
    return shaped


def is_answer(line: Line, tokens: Tokens) -> bool:
    alone = len(line.words) == 1 and not (line.after_blank or line.mark)
    return alone and tokens.words[line.words.start] in ("yes", "no")


def _are_siblings(line: Line, below: Line) -> bool:
    bulleted = line.mark not in ("", NUMBER) and not line.hashes
    return bulleted and (line.mark, line.indent) == (below.mark, below.indent)


def _own_shape(line: Line, labels: list[Label], tokens: Tokens) -> Shape:
    ending = line.text.rstrip("*_ ")[-1:]
    if line.in_table:
        return Shape.PHRASE
    if ending == "?":
        return Shape.QUESTION
    if ending in ":-–—" or ends_in_connective(line, tokens):
        return Shape.LEAD_IN
    if not labels and tokens.words[line.words[-1]] in POINTERS:
        return Shape.LEAD_IN
    if labels and labels[0].words == line.words:
        return Shape.TITLE
    if labels and labels[0].words.start == line.words.start:
        return Shape.FIELD
    return Shape.PROSE if ending in ".!" or len(line.words) > _LONGEST_PHRASE else Shape.PHRASE


def _is_title(
    above: ShapedLine | None, this: ShapedLine, below: ShapedLine, tokens: Tokens
) -> bool:
    line = this.line
    if line.mark or len(line.words) > _LONGEST_TITLE:
        return False
    if line.underlined or (line.text.startswith("**") and line.text.endswith("**")):
        return True
    if above and above.leads and not line.after_blank:  # The first item of a list.
        return False
    last = line.words[-1]
    if (
        line.text[0].isupper()
        and tokens.words[last] in LIST_NAMES
        and tokens.ends[last] == line.end
    ):
        return True
    if above and any(tokens.words[index][0].isdigit() for index in line.words):  # A reading.
        return False
    if above and not line.after_blank:
        # A lone word in capitals is as likely an abbreviation in a list.
        return line.text.isupper() and len(line.words) > 1 and not below.line.text.isupper()
    if above and above.leads:
        return False
    shouts = line.text.isupper() and len(line.text) > 5 and not below.line.text.isupper()
    sets_case = line.text[0].isupper() and not below.line.text[0].isupper()
    return (
        shouts
        or sets_case
        or below.shape is not Shape.PHRASE
        or (below.is_pair and not this.is_pair)
    )
