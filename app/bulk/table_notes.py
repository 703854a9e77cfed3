"""A table's rows as notes."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from typer import format_filename

from notecoder.bulk.note import InStay, Note
from notecoder.bulk.options import Options
from notecoder.bulk.row_options import (
    age_of,
    code_system_of,
    date_of,
    discharge_status_of,
    has_value,
    setting_of,
    sex_of,
    top_k_of,
    with_patient_object,
)
from notecoder.coding.encounter import Setting, Sex
from notecoder.documents.document import Document
from notecoder.documents.header import header_of
from notecoder.errors import UserError
from notecoder.settings import DEFAULT_CODE_SYSTEM
from notecoder.tables.reading import Row, TableError, scan_table

_EXACT_IN_A_WORKBOOK = 1e15
_OF_A_STAY = ("type", "admitted", "discharged", "patient_id")
_PEEK_BYTES = 4096
_BYTE_ORDER_MARKS_AND_SPACE = b"\xef\xbb\xbf\xff\xfe \t\r\n"


@dataclass(frozen=True)
class Columns:
    text: str = "text"
    id: str | None = None  # One that is named must be there.
    encounter: str | None = None  # Rows that share its value are coded as one stay.

    @property
    def names_patient(self) -> bool:
        return "patient" in (
            name.casefold() for name in (self.text, self.id, self.encounter) if name
        )

    def rows(self, path: Path) -> Iterator[Row]:
        required = [self.text, self.id] if self.id else [self.text]
        optional = ["id", "age", "sex", "setting", "top_k", "code_system", "date"][bool(self.id) :]
        optional += ["discharge_status"] * ("discharge_status" not in required)
        if self.encounter:
            required += [self.encounter] * (self.encounter not in required)
            optional = [name for name in (*optional, *_OF_A_STAY) if name not in required]
        # A spreadsheet's column of that name holds the patient's name or number.
        if _is_json(path) and not self.names_patient:
            optional.append("patient")
        return scan_table(path, required, optional, self.id or "id")

    def has(self, column: str, path: Path) -> bool:
        with suppress(TableError):
            return next(scan_table(path, [self.text, column]), None) is not None
        return False


def opening_of(path: Path) -> bytes:
    """Its first bytes, in which ASCII reads the same whatever the encoding."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(_PEEK_BYTES).replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS_AND_SPACE)
    return b""


def _is_json(path: Path) -> bool:
    return path.suffix.lower() in (".jsonl", ".ndjson") or opening_of(path).startswith(b"{")


def note_of(
    row: Row, path: Path, columns: Columns, options: Options, systems: Collection[str]
) -> tuple[Note, bool]:
    """Also says whether the row has an id. One without is named by its file and number."""
    name = format_filename(path) + (f":{row.sheet}" if row.sheet else "")
    note = Note(f"{name}:{row.number}", options.code_system, place=f"{name}, row {row.number}")
    id = ""
    try:
        if id := _id(row, columns.id or "id"):
            note = replace(note, id=id)
        # Before any fault, so that a stay is never coded without one of its rows.
        if columns.encounter and has_value(row, columns.encounter):
            note = replace(note, in_stay=InStay(_id(row, columns.encounter).strip()))
        if row.fault:
            raise UserError(f"{row.fault}.")
        if isinstance(row.cells[columns.text], dict):
            raise UserError(f"'{columns.text}' is an object, and not text.")
        text = _text(row, columns.text)
        age, sex, setting = age_of(row), sex_of(row), setting_of(row)
        note = replace(note, format_1_digest=_digest(text, age, sex, setting))
        if not columns.names_patient:
            age, sex = with_patient_object(row, age, sex)
        top_k = top_k_of(row)
        note = replace(note, code_system=code_system_of(row, systems) or options.code_system)
        note = _dated(note, row, options)
        if note.in_stay:
            note = replace(note, in_stay=_in_stay(note.in_stay.encounter, row, options, systems))
        elif note.code_system != DEFAULT_CODE_SYSTEM:  # ICD-9 has no DRG.
            note = replace(note, discharge_status=discharge_status_of(row))
    except UserError as error:
        return note.failed(error), bool(id)
    document = Document(text, age, sex or "unknown")
    document = document.noting("omitted_text" if row.omits_text else None)
    digest = _digest(text, age, sex, setting, top_k)
    if note.date and note.code_system != DEFAULT_CODE_SYSTEM:  # Where the date changes the codes.
        digest += note.date.isoformat().encode()
    if note.discharge_status:
        digest += bytes([note.discharge_status])
    if note.in_stay:
        patient = row.text("patient_id").strip() if has_value(row, "patient_id") else ""
        document = document.under(header_of([note.in_stay.type], [], [], [], [("", patient)]))
        digest += patient.encode()
    note = replace(note, content=document, setting=setting, top_k=top_k)
    return replace(note, size=len(text), digest=digest), bool(id)


def _in_stay(encounter: str, row: Row, options: Options, systems: Collection[str]) -> InStay:
    return InStay(
        encounter,
        row.text("type").strip(),
        date_of(row, options.date_order, "admitted"),
        date_of(row, options.date_order, "discharged"),
        discharge_status_of(row),
        code_system_of(row, systems),
    )


def _dated(note: Note, row: Row, options: Options) -> Note:
    """ICD-9 only echoes the date, and tables that predate the column may hold anything in it."""
    try:
        return replace(note, date=date_of(row, options.date_order))
    except UserError:
        if note.code_system != DEFAULT_CODE_SYSTEM or note.in_stay:
            raise
        return replace(note, has_unread_date=True)


def _digest(
    text: str, age: float | None, sex: Sex | None, setting: Setting | None, top_k: int | None = None
) -> bytes:
    """Stored .resume files depend on this wording."""
    wording = f"top_k {top_k} " * bool(top_k) + f"{age} {sex} {setting} {text}"
    return hashlib.sha256(wording.encode(errors="replace")).digest()


def _text(row: Row, column: str) -> str:
    """A JSON list is a note's lines."""
    cell = row.cells[column]
    return "\n".join(map(str, cell)) if isinstance(cell, list) else row.text(column)


def _id(row: Row, column: str) -> str:
    cell = row.cells[column]
    if isinstance(cell, list | dict):
        raise UserError(f"'{column}' is neither text nor a number.")
    if isinstance(cell, float) and abs(cell) >= _EXACT_IN_A_WORKBOOK:
        raise UserError(
            f"'{column}' is too long to be kept as a number. Format the column as text."
        )
    return row.text(column) if row.text(column).strip() else ""
