"""Whether a line break ends a row or lies within a cell, where the quotes leave that in doubt."""

import re
from collections.abc import Iterator

from notecoder.tables.rows import RawRow, TableError, is_empty

_ADVICE = "Quote any cell that holds a line break"
_A_PIECE = f"it looks like a piece of a note, and not a whole row. {_ADVICE}"
_CUT_SHORT = f"its note seems to go on in the next row. {_ADVICE}"
_CARRIED_OVER = f"its note seems to begin in the row before. {_ADVICE}"
_MAY_BE_SEVERAL = (
    "quotes join {} lines that look like rows of their own. If they are, "
    "quote the cells that hold a quote. If it is one cell, save the table as xlsx"
)
_NOT_A_NOTE = "it is a count of the rows, and not a note. Delete it"
_ROW_COUNT = re.compile(r"\(\d+ (rows?|row\(s\))( affected)?\)\s*|\d+ rows? selected\.\s*")
_LINE = re.compile(r"[^\r\n]+")
_WORD = re.compile(r"[^\W\d_]{2}")
_FILE_NAME = re.compile(r"\w\.[a-z]{3,4}$")
_DIGIT = re.compile(r"\d")
_STOPS = (".", ":")  # They end a sentence or a label, and seldom an id.
_NO_ID = frozenset(["null", "none", "na", "nan", "unknown"])


class LineBreaks:
    """`text_at` and `id_at` are columns. A piece of a note shows by what it puts under the id."""

    def __init__(self, delimiter: str, header: RawRow, text_at: int, id_at: int | None) -> None:
        self._width = len(header.cells)
        self._text_at, self._id_at = text_at, id_at
        # In prose a space follows a comma, and in most tables none does.
        self._spaces_tell = not any(name.startswith(" ") for name in header.cells[1:])
        prose_has_it = self._spaces_tell and delimiter != "\t"
        self._separator = re.compile(re.escape(delimiter) + "(?! )" * prose_has_it)
        self._last_id = ""
        self._ids_have_digits = self._ids_are_single_words = True
        self._breaks_are_quoted = False  # A row has shown that the file's writer quotes them.

    def _rows_swallowed_by(self, row: RawRow) -> int:
        """A file that quotes nothing may open one note with a quote, and end another in 2"."""
        opens_at = next((at for at, cell in enumerate(row.cells) if _has_break(cell)), None)
        if opens_at is None or self._width == 1 or _shows_its_quoting(row):
            return 0
        lines = [self._separator.split(line) for line in _LINE.findall(row.written)]
        if any(cell.endswith('"') for cell in lines[-1][:opens_at]):
            return 0  # As a row, the last line would close the quote in an earlier column.
        at = self._id_at if self._id_at is not None else 0 if self._text_at else self._width - 1
        id, *later = ("".join(cells[at : at + 1]) for cells in lines)
        if later[-1].endswith(_STOPS) and not id.endswith(_STOPS):
            return 0
        as_wide = min(map(len, lines)) >= self._width and is_empty(lines[-1][self._width :])
        # The rows may be ragged, but then their ids give them away.
        has_id = len(lines[-1]) > 1 and bool(_DIGIT.search(id)) and _kind(id) == _kind(later[-1])
        if self._breaks_are_quoted:
            are_rows = as_wide and (has_id or not _DIGIT.search(id))
        else:
            are_rows = as_wide or has_id
        return len(later) if are_rows else 0

    def with_broken_rows_marked(self, rows: Iterator[RawRow]) -> Iterator[RawRow]:
        """Both sides of an unquoted break get a fault, since half a note gives wrong codes."""
        text_is_first = self._id_at is not None and self._id_at > self._text_at
        above: RawRow | None = None
        carries_over = False
        try:
            for row in rows:
                is_piece = self._opens_note(row) if text_is_first else self._goes_on(row, above)
                if is_row_count(row):
                    row, is_piece = RawRow(row.number, [], _NOT_A_NOTE), False
                elif is_piece:
                    if not text_is_first and above and self._may_be_cut(above):
                        above = above._replace(fault=above.fault or _CUT_SHORT)
                    row = RawRow(row.number, [], _A_PIECE)
                elif carries_over and not _is_quoted(row, self._text_at):
                    row = RawRow(row.number, [], _CARRIED_OVER)
                elif joined := self._rows_swallowed_by(row):
                    row = row._replace(fault=_MAY_BE_SEVERAL.format(joined + 1))
                else:
                    self._learn_from(row)
                if above:
                    yield above
                above, carries_over = row, is_piece and text_is_first
        except TableError:
            yield from filter(None, [above])
            raise
        yield from filter(None, [above])

    def _learn_from(self, row: RawRow) -> None:
        if id := self._id(row):
            self._last_id = id
            self._ids_are_single_words &= " " not in id
            self._ids_have_digits &= bool(_DIGIT.search(id)) or id.lower() in _NO_ID
        self._breaks_are_quoted |= any(map(_has_break, row.cells))
        # Dictation software opens every note with a space.
        if len(row.cells) == self._width and row.cells[self._text_at].startswith(" "):
            self._spaces_tell = False

    def _goes_on(self, row: RawRow, above: RawRow | None) -> bool:
        if len(row.cells) <= self._text_at:
            return True
        if above is None or self._id_at is None or self._is_delimited_by_quotes(row):
            return False
        if _is_quoted(above, self._text_at):
            return False
        id, after = self._id(row), row.cells[self._id_at + 1 : self._id_at + 2]
        if self._is_like_last_id(id):
            return False
        in_prose = any(map(self._follows_prose_comma, [*row.cells[1 : self._id_at + 1], *after]))
        is_misshapen = len(row.cells) != self._width and not _DIGIT.search(id)
        is_new_kind = _kind(id) != _kind(self._last_id)
        return in_prose or (is_misshapen and is_new_kind) or self._is_words_among_ids(id)

    def _opens_note(self, row: RawRow) -> bool:
        if self._is_delimited_by_quotes(row) or self._is_like_last_id(id := self._id(row)):
            return False
        assert self._id_at is not None
        if len(row.cells) <= self._id_at:
            return True
        in_prose = self._follows_prose_comma(row.cells[-1])
        return in_prose or (len(row.cells) <= self._width and self._is_words_among_ids(id))

    def _may_be_cut(self, row: RawRow) -> bool:
        if not row.cells or _is_quoted(row, self._text_at):
            return False
        is_whole = len(row.cells) == self._width and not self._follows_prose_comma(row.cells[-1])
        return self._text_at == self._width - 1 or not is_whole

    def _id(self, row: RawRow) -> str:
        has_one = self._id_at is not None and self._id_at < len(row.cells)
        return row.cells[self._id_at or 0].strip() if has_one else ""

    def _is_delimited_by_quotes(self, row: RawRow) -> bool:
        return _is_quoted(row, self._text_at) or _is_quoted(row, self._id_at or 0)

    def _is_like_last_id(self, id: str) -> bool:
        is_alike = _kind(id) == _kind(self._last_id) and abs(len(id) - len(self._last_id)) <= 1
        return is_alike and bool(_DIGIT.search(id))

    def _is_words_among_ids(self, id: str) -> bool:
        if not self._last_id or not _WORD.search(id) or id.lower() in _NO_ID:
            return False
        are_names = all(i[0].isupper() and not _DIGIT.search(i) for i in (id, self._last_id))
        is_akin = (are_names and id.istitle()) or id[:3] == self._last_id[:3]
        if self._breaks_are_quoted or is_akin or _FILE_NAME.search(id):
            return False
        if " " in id and self._ids_are_single_words:
            return True
        # A random id may lack digits by chance, but it is as long as the others.
        return self._ids_have_digits and not _DIGIT.search(id) and len(id) != len(self._last_id)

    def _follows_prose_comma(self, cell: str) -> bool:
        return self._spaces_tell and cell.startswith(" ") and not cell.isspace()


def is_row_count(row: RawRow) -> bool:
    """As a database's client writes below the last row."""
    return bool(_ROW_COUNT.fullmatch(row.written))


def _has_break(cell: str) -> bool:
    return "\n" in cell or "\r" in cell


def _shows_its_quoting(row: RawRow) -> bool:
    if row.written.endswith("\r\n") and row.written.count("\r") == 1:
        return True  # As Excel writes: rows end one way, and the lines of a cell another.
    return len(row.cells) > 1 and _is_quoted(row, 0) and _is_quoted(row, 1)


def _kind(id: str) -> frozenset[str]:
    """The sorts of character in it: "enc-17" and "lab-4" are of one kind."""
    return frozenset("9" if c.isdigit() else "a" if c.isalpha() else c for c in id[:100])


def _is_quoted(row: RawRow, column: int) -> bool:
    cells = row.cells[column : column + 1]
    return any('"{}"'.format(cell.replace('"', '""')) in row.written for cell in cells)
