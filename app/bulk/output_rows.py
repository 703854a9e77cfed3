"""A note's part of the output, as JSON Lines or CSV: written, and read back for --resume."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, BinaryIO, NamedTuple

from notecoder.bulk.note import Note
from notecoder.bulk.options import Options
from notecoder.bulk.spreadsheet_escaping import as_text
from notecoder.coding.reply import CodedNote

_COLUMNS = (
    "id position codes code title role score group rule evidence warnings error model".split()
)
# Without the mark, Excel reads UTF-8 as Windows-1252.
CSV_HEADER = codecs.BOM_UTF8 + ",".join(_COLUMNS).encode() + b"\r\n"
_JSON_OPENING = b'{"id":'


@dataclass
class OutputRows:
    """The output for some notes, ready to write."""

    data: bytes = field(default=b"", repr=False)
    failures: int = 0

    def __add__(self, other: "OutputRows") -> "OutputRows":
        return OutputRows(self.data + other.data, self.failures + other.failures)


class Written(NamedTuple):
    """A note that is whole in the output."""

    id: str
    model: str | None  # None for an error row.
    end: int


class NotOurOutput(Exception):
    pass


def coded_rows(coded: CodedNote, options: Options, *, with_text: bool) -> OutputRows:
    if options.as_csv:
        return OutputRows(_csv(_recommended(coded)))
    return OutputRows(
        coded.model_dump_json(exclude=None if with_text else {"text"}).encode() + b"\n"
    )


def error_row(note: Note, options: Options) -> OutputRows:
    row = {"id": note.id, "error": f"{note.place}: {note.error}" if note.place else note.error}
    if options.as_csv:
        return OutputRows(_csv([row]), failures=1)
    line = json.dumps(row, ensure_ascii=False, separators=(",", ":"))
    return OutputRows(f"{line}\n".encode(), failures=1)


def _recommended(coded: CodedNote) -> Iterator[dict[str, Any]]:
    """In claim order. A note with no recommended code still has a row."""
    order = coded.sequence
    roles = (
        dict.fromkeys(filter(None, [order.principal]), "principal")
        | dict.fromkeys(order.secondary, "secondary")
        | dict.fromkeys(order.procedures, "procedure")
    )
    listed = {entry.code: entry for entry in coded.frequent + coded.few_zero_shot}
    shared = {
        "id": coded.id,
        "codes": len(roles),
        "warnings": " ".join(warning.code for warning in coded.warnings),
        "model": f"{coded.model.name} {coded.model.version}",
    }
    if not roles:
        yield shared
    for position, (code, role) in enumerate(roles.items(), 1):
        entry = listed[code]
        quotes = dict.fromkeys(" ".join(evidence.text.split()) for evidence in entry.evidence)
        described = entry.model_dump(include={"code", "title", "score", "group", "rule"})
        yield (
            shared
            | described
            | {"position": position, "role": role, "evidence": " | ".join(quotes)}
        )


def _csv(rows: Iterable[dict[str, Any]]) -> bytes:
    text = io.StringIO()
    # All text is quoted, as some spreadsheets also split on semicolons and tabs.
    writer = csv.DictWriter(text, _COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow({k: as_text(v) if isinstance(v, str) else v for k, v in row.items()})
    return text.getvalue().encode()


def written_notes(file: BinaryIO, *, as_csv: bool) -> Iterator[Written]:
    """Stops before a last note that was cut short. Anything else amiss is NotOurOutput."""
    opening = CSV_HEADER if as_csv else _JSON_OPENING
    if not opening.startswith(file.read(len(opening))):
        raise NotOurOutput
    try:
        yield from _csv_notes(file) if as_csv else _json_notes(file)
    except (ValueError, KeyError, TypeError):
        raise NotOurOutput from None


def _json_notes(file: BinaryIO) -> Iterator[Written]:
    file.seek(0)
    for line in _whole_lines(file):
        row = json.loads(line)
        yield Written(row["id"], None if "error" in row else row["model"]["version"], file.tell())


def _csv_notes(file: BinaryIO) -> Iterator[Written]:
    lines = _whole_lines(file)
    try:
        for cells in csv.reader(lines, strict=True):
            row = dict(zip(_COLUMNS, cells, strict=True))
            if not row["position"] or row["position"] == row["codes"]:
                model = None if row["error"] else row["model"].rpartition(" ")[2]
                yield Written(row["id"].removeprefix("'"), model, file.tell())
    except csv.Error:
        if next(lines, None):  # Otherwise it was cut inside an id that holds a line break.
            raise NotOurOutput from None


def _whole_lines(file: BinaryIO) -> Iterator[str]:
    return (line.decode() for line in file if line.endswith(b"\n"))
