"""A note's part of the output, as JSON Lines or CSV."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from notecoder.bulk.note import Note
from notecoder.bulk.options import Options
from notecoder.bulk.spreadsheet_escaping import as_text
from notecoder.claims.stay.reply import CodedStay
from notecoder.coding.reply import CodedNote

CSV_COLUMNS = (
    "id position codes code title role score group rule evidence warnings error model".split()
)
_ECHOED = "code_system date poa severity hcc drg drg_description".split()
# `notecoder check` needs these. The last must be text, as --resume knows a row's end by its quote.
_ECHOED += "discharge_status age sex setting".split()


@dataclass
class OutputRows:
    """The output for some notes, ready to write."""

    by_note: list[bytes] = field(default_factory=list, repr=False)
    failures: int = 0

    def __add__(self, other: "OutputRows") -> "OutputRows":
        return OutputRows(self.by_note + other.by_note, self.failures + other.failures)


def csv_columns(*, echoes: bool) -> list[str]:
    return CSV_COLUMNS + _ECHOED * echoes


def csv_header(*, echoes: bool) -> bytes:
    # Without the mark, Excel reads UTF-8 as Windows-1252.
    return codecs.BOM_UTF8 + ",".join(csv_columns(echoes=echoes)).encode() + b"\r\n"


def is_csv(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".csv"


def coded_rows(coded: CodedNote, options: Options, *, with_text: bool) -> OutputRows:
    if options.as_csv:
        return OutputRows([_csv(_recommended(coded), options)])
    line = coded.model_dump_json(exclude=None if with_text else {"text"})
    return OutputRows([f"{line}\n".encode()])


def stay_rows(coded: CodedStay, parts: Sequence[Note], options: Options) -> OutputRows:
    """Each document has its row's id. Its text is given only where it was read out of markup."""
    shown = coded if options.evidence else coded.without_evidence()
    if options.as_csv:
        return coded_rows(shown, options, with_text=False)
    line = coded.model_dump(mode="json") | shown.model_dump(mode="json")
    for document, part in zip(line["documents"], parts, strict=True):
        document["id"] = part.id
        if not (part.suffix and options.evidence):
            del document["text"]
    return OutputRows([_json(line)])


def _json(line: dict[str, Any]) -> bytes:
    return f"{json.dumps(line, ensure_ascii=False, separators=(',', ':'))}\n".encode()


def error_row(note: Note, options: Options) -> OutputRows:
    row = {"id": note.id, "error": f"{note.place}: {note.error}" if note.place else note.error}
    if options.as_csv:
        return OutputRows([_csv([row], options)], failures=1)
    return OutputRows([_json(row)], failures=1)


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
        "code_system": coded.code_system,
        "date": coded.date,
        "setting": coded.setting,
        "age": coded.patient.age,
        "sex": coded.patient.sex,
        "discharge_status": coded.discharge_status,
    }
    if drg := coded.impact and coded.impact.drg:
        shared |= {"drg": drg.code, "drg_description": drg.description}
    if not roles:
        yield shared
    for position, (code, role) in enumerate(roles.items(), 1):
        entry = listed[code]
        quotes = dict.fromkeys(" ".join(evidence.text.split()) for evidence in entry.evidence)
        described = entry.model_dump(
            include={"code", "title", "score", "group", "rule", "poa", "severity"}
        )
        described["hcc"] = " ".join(map(str, entry.hcc or ()))
        yield (
            shared
            | described
            | {"position": position, "role": role, "evidence": " | ".join(quotes)}
        )


def _csv(rows: Iterable[dict[str, Any]], options: Options) -> bytes:
    text = io.StringIO()
    # All text is quoted, as some spreadsheets also split on semicolons and tabs.
    columns = csv_columns(echoes=options.echoes_in_csv)
    writer = csv.DictWriter(text, columns, extrasaction="ignore", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow({k: as_text(v) if isinstance(v, str) else v for k, v in row.items()})
    return text.getvalue().encode()
