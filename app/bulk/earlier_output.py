"""Reads an output back, and tells what a run wrote from what anyone else did."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from notecoder.bulk.output_rows import csv_columns, csv_header
from notecoder.bulk.spreadsheet_escaping import as_text

# Far over any reply. Someone else's file may be one line of any length.
_LONGEST_LINE = 2**27
_PEEK_BYTES = 4096
_JSON_OPENING = re.compile(rb'\{"id":"(?:[^"\\]|\\.)*+","(?:frequent":\[|error":")')
_OPEN_QUOTE = rb'"(?:[^"]|"")*+'
_CELL = rb'(?:%s"|[\d.e-]++)' % _OPEN_QUOTE
_CSV_HEADERS = {echoes: csv_header(echoes=echoes) for echoes in (False, True)}


class WrittenNote(NamedTuple):
    id: str
    model: str | None  # None for an error row.
    rows: bytes


class NotAnOutput(Exception):
    pass


class EarlierOutput:
    """`unfinished` and `missing` are known once `notes` has been read to its end."""

    def __init__(self, file: BinaryIO, *, as_csv: bool, echoes: bool = False) -> None:
        """`echoes` chooses a CSV file's columns, unless its header already has."""
        self._file, self._as_csv = file, as_csv
        self._opening = file.readline(_PEEK_BYTES) if as_csv else b""
        self.echoes = echoes if _CSV_HEADERS[echoes].startswith(self._opening) else not echoes
        self._columns = csv_columns(echoes=self.echoes)
        commas = len(self._columns) - 1
        self._row = rb'(?:%s,){%d}%s"\r\n' % (_CELL, commas, _OPEN_QUOTE)
        self._row_cut_short = rb"(?:%s,){0,%d}(?:%s\r?|%s)?" % (_CELL, commas, _CELL, _OPEN_QUOTE)
        self.unfinished = b""  # What follows the last whole note.
        self.missing = b""  # The rest of the CSV header, or the last whole note's line end.
        self._lines_read: list[bytes] = []
        self._line_end = b""

    def notes(self) -> Iterator[WrittenNote]:
        header = _CSV_HEADERS[self.echoes] if self._as_csv else b""
        if not header.startswith(self._opening):
            raise NotAnOutput
        self.missing = header[len(self._opening) :]
        try:
            for id, model in self._csv_notes() if self._as_csv else self._json_notes():
                self.missing = self._line_end
                yield WrittenNote(id, model, b"".join(self._lines_read) + self._line_end)
                self._lines_read.clear()
        except (ValueError, KeyError, TypeError, RecursionError):
            raise NotAnOutput from None
        self.unfinished = b"".join(self._lines_read)

    def stops_inside(self, id: str) -> bool:
        """Whether `unfinished` is how a run starts the rows of the note with this id."""
        rest = self.unfinished
        if not self._as_csv:
            opening = b'{"id":%s,' % json.dumps(id, ensure_ascii=False).encode()
            return _starts_a_line(rest, [opening + b'"frequent":[', opening + b'"error":"'])
        cell, position = b'"%s",' % as_text(id).replace('"', '""').encode(), 1
        while rest.startswith(cell + b"%d," % position) and (row := re.match(self._row, rest)):
            rest, position = rest[row.end() :], position + 1
        openings = [cell + b"%d," % position] + [cell + b'"",'] * (position == 1)
        return _starts_a_line(rest, openings) and bool(re.fullmatch(self._row_cut_short, rest))

    def _json_notes(self) -> Iterator[tuple[str, str | None]]:
        for line in self._whole_lines():
            row = json.loads(line)
            if len(row) == 2 and row["error"]:
                yield row["id"], None
            elif "frequent" in row:
                yield row["id"], row["model"]["version"]
            else:
                raise NotAnOutput

    def _csv_notes(self) -> Iterator[tuple[str, str | None]]:
        lines = self._whole_lines()
        try:
            for cells in csv.reader(lines, strict=True):
                row = dict(zip(self._columns, cells, strict=True))
                if not row["position"] or row["position"] == row["codes"]:
                    model = None if row["error"] else row["model"].rpartition(" ")[2]
                    yield row["id"].removeprefix("'"), model
        except csv.Error:
            if next(lines, None):  # Otherwise it was cut inside an id that holds a line break.
                raise NotAnOutput from None

    def _whole_lines(self) -> Iterator[str]:
        """A last line that lacks only its line end is whole: some editors save it so."""
        while line := self._file.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise NotAnOutput
            self._lines_read.append(line)
            if not line.endswith(b"\n"):
                self._line_end = self._end_that_completes(line)
            if (whole := line + self._line_end).endswith(b"\n"):
                yield whole.decode()

    def _end_that_completes(self, line: bytes) -> bytes:
        if self._as_csv:
            end = b"\n" if line.endswith(b"\r") else b"\r\n"
            rows = b"".join(self._lines_read) + end
            return end if re.fullmatch(rb"(?:%s)++" % self._row, rows) else b""
        with suppress(ValueError):
            json.JSONDecoder().raw_decode(line.decode(errors="replace"))
            return b"\n"
        return b""


def opens_as_an_output(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        opening = file.read(_PEEK_BYTES)
        is_csv = any(header.startswith(opening[: len(header)]) for header in _CSV_HEADERS.values())
        return is_csv or bool(_JSON_OPENING.match(opening))
    return False


def _starts_a_line(part: bytes, openings: list[bytes]) -> bool:
    return any(
        opening.startswith(part[: len(opening)]) and b"\n" not in part[len(opening) :]
        for opening in openings
    )
