"""A table's rows as notes."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from typer import format_filename

from notecoder.bulk.note import Note
from notecoder.coding.encounter import Setting, Sex
from notecoder.documents.document import Document
from notecoder.errors import UserError
from notecoder.tables.reading import Row, scan_table

T = TypeVar("T")

_NO_VALUE = frozenset(["", "null", "none", "na", "n/a", "nan", "\\n", "-", "unknown", "unk", "u"])
_SEXES: dict[str, Sex] = {"female": "female", "f": "female", "male": "male", "m": "male"}
_SEXES |= dict.fromkeys(["other", "o", "x"], "unknown")
_SETTINGS: dict[str, Setting] = {"inpatient": "inpatient", "ip": "inpatient", "i": "inpatient"}
_SETTINGS |= dict.fromkeys(["outpatient", "op", "o"], "outpatient")
# De-identified archives write the oldest patients as 90+ or >89.
_AGE = re.compile(r">?=? ?(\d+(?:[.,]\d+)?)\+? ?(?:y|yo|yrs?|years?)?")
_OLDEST = 125
_EXACT_IN_A_WORKBOOK = 1e15


@dataclass(frozen=True)
class Columns:
    text: str = "text"
    id: str | None = None  # One that is named must be there.

    def rows(self, path: Path) -> Iterator[Row]:
        required = [self.text, self.id] if self.id else [self.text]
        return scan_table(path, required, ["id", "age", "sex", "setting"][bool(self.id) :])


def note_of(row: Row, path: Path, columns: Columns) -> tuple[Note, bool]:
    """Also says whether the row has an id. One without is named by its file and number."""
    name = format_filename(path) + (f":{row.sheet}" if row.sheet else "")
    note = Note(f"{name}:{row.number}", place=f"{name}, row {row.number}")
    id = ""
    try:
        if id := _id(row, columns.id or "id"):
            note = replace(note, id=id)
        if row.fault:
            raise UserError(f"{row.fault}.")
        if isinstance(row.cells[columns.text], dict):
            raise UserError(f"'{columns.text}' is an object, and not text.")
        text = _text(row, columns.text)
        age, sex = _age(row), _choice(row, "sex", _SEXES, "female, male or unknown")
        setting = _choice(row, "setting", _SETTINGS, "inpatient or outpatient")
        digest = hashlib.sha256(f"{age} {sex} {setting} {text}".encode(errors="replace")).digest()
    except UserError as error:
        return note.failed(error), bool(id)
    document = Document(text, age, sex or "unknown")
    return replace(note, content=document, setting=setting, size=len(text), digest=digest), bool(id)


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


def _age(row: Row) -> float | None:
    if (value := _value(row, "age")) is None:
        return None
    if (found := _AGE.fullmatch(value)) and (age := float(found[1].replace(",", "."))) < _OLDEST:
        return age
    raise UserError(f"'age' must be a number of years, under {_OLDEST}, or empty.")


def _choice(row: Row, column: str, meanings: dict[str, T], allowed: str) -> T | None:
    if (value := _value(row, column)) is None:
        return None
    if meaning := meanings.get(re.sub(r"[ -]", "", value)):
        return meaning
    raise UserError(f"'{column}' must be {allowed}, or empty.")


def _value(row: Row, column: str) -> str | None:
    value = row.text(column).strip().casefold()
    return None if value in _NO_VALUE else value
