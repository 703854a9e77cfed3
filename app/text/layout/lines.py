"""A note's lines, each with its indent and its list mark."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from notecoder.runtime.interruption import stopping_point
from notecoder.text.tokens import Tokens

NUMBER, LETTER, BOX, ROW = "1.", "a.", "☐", "|"
_MARK = re.compile(
    r"""\s*+(?: (?P<number> \(?\d{1,2}[.)](?=\s|[A-Z][a-z]) | \#\d{1,2}\b[.):]? )
              | (?P<letter> \(?[a-h]\)(?=\s) | [a-h]\.\s(?!coli|diff|fib|flutter|pylori) )
              | (?P<box>    [☐☑☒□■○] | \[[ xXYN✓✔]?\] | \([ xX]\) | _{1,3}[xX_]_{1,3}(?=\s) )
              | \#{1,6} | [•·▪●◦‣→►➢✓✔] | [-–—]{1,2}+(?![\d>]) | \*(?!\*) | (?:-?>|\+|o)(?=\s++\D)
              )?\s*+""",
    re.VERBOSE,
)
_MARK_OF_KIND = {"number": NUMBER, "letter": LETTER, "box": BOX}
_RULE = re.compile(r"[-=─━═]{3}")
_TAB_WIDTH = 4


@dataclass(slots=True)
class Line:
    """A line that has words. `words` indexes those after its mark, and `text` is theirs."""

    margin: int  # The offset at which the line begins.
    start: int
    text: str
    words: range
    opening_word: int  # Before `words`, if the mark is a number.
    indent: int
    mark: str  # A bullet as written, or NUMBER, LETTER, BOX or ROW.
    after_blank: bool
    restarts_count: bool = False  # Its mark is the first number or letter.
    underlined: bool = False
    in_table: bool = False
    names_columns: bool = False
    under_header: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def hashes(self) -> int:
        return self.mark.count("#")


def split_lines(text: str, tokens: Tokens) -> list[Line]:
    lines: list[Line] = []
    end = next_word = 0
    after_blank = False
    for written in text.splitlines(keepends=True):
        stopping_point()
        margin, end = end, end + len(written)
        opening_word, next_word = next_word, bisect_left(tokens.starts, end, next_word)
        if opening_word == next_word:
            if lines and not after_blank and _RULE.search(written):
                lines[-1].underlined = True
            after_blank |= written.isspace()
            continue
        mark, width = _mark(written)
        if margin + width > tokens.starts[next_word - 1]:  # A number with nothing after it.
            mark, width = "", tokens.starts[opening_word] - margin
        words = range(bisect_left(tokens.starts, margin + width, opening_word), next_word)
        indent = len(written[: len(written) - len(written.lstrip())].expandtabs(_TAB_WIDTH))
        content = written[width:].rstrip()
        lines.append(
            Line(margin, margin + width, content, words, opening_word, indent, mark, after_blank)
        )
        lines[-1].restarts_count = tokens.words[opening_word] in ("1", "a")
        after_blank = False
    return lines


def _mark(written: str) -> tuple[str, int]:
    """A line's list mark, and how many characters stand before its content."""
    found = _MARK.match(written)
    assert found  # Every part of the pattern is optional.
    return _MARK_OF_KIND.get(found.lastgroup or "", found[0].strip()), found.end()
