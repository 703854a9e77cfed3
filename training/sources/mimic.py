"""MIMIC-III's or MIMIC-IV's own tables: each admission's discharge summary and codes."""

import csv
import gzip
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from notecoder.errors import UserError

# Stands where a name or a date was taken out, in MIMIC-III and in MIMIC-IV.
_REDACTION = re.compile(r"\[\*\*.*?\*\*\]", re.DOTALL)
_BLANK = re.compile(r"(?<!_)___(?!_)")
_MODULES = ("hosp", "note")  # MIMIC-IV's folders.


class Admission(NamedTuple):
    patient: str
    text: str  # The report, then its addenda.
    diagnoses: list[str]  # Undotted, the principal first.
    procedures: list[str]
    icd_versions: set[str]  # Of its codes: "9" or "10".


class _Code(NamedTuple):
    place: str
    code: str
    icd_version: str


def read_admissions(folder: Path) -> Iterator[Admission]:
    """Only the discharge summaries are held, and those compressed."""
    is_fourth = bool(_find(folder, "discharge")) or any((folder / m).is_dir() for m in _MODULES)
    tables = (
        ("diagnoses_icd", "procedures_icd") if is_fourth else ("DIAGNOSES_ICD", "PROCEDURES_ICD")
    )
    diagnoses, procedures = (_codes(folder, table, is_fourth) for table in tables)
    summaries: dict[tuple[str, str], list[tuple[bool, bytes]]] = defaultdict(list)
    for patient, stay, is_addendum, text in (_discharges if is_fourth else _note_events)(folder):
        summaries[patient, stay].append((is_addendum, zlib.compress(text.encode(), 1)))
    for patient, stay in sorted(summaries):
        parts = sorted(summaries.pop((patient, stay)), key=lambda part: part[0])
        text = "\n\n".join(zlib.decompress(packed).decode() for _, packed in parts)
        found, done = (sorted(codes.get(stay, [])) for codes in (diagnoses, procedures))
        versions = {each.icd_version for each in found + done}
        yield Admission(patient, text, [c.code for c in found], [c.code for c in done], versions)


def _note_events(folder: Path) -> Iterator[tuple[str, str, bool, str]]:
    columns = ["subject_id", "hadm_id", "category", "description", "iserror", "text"]
    for patient, stay, category, description, error, text in _rows(folder, "NOTEEVENTS", columns):
        if category.strip().lower() == "discharge summary" and stay and error != "1":
            yield (
                patient,
                stay,
                description.strip().lower() == "addendum",
                _REDACTION.sub(" ", text),
            )


def _discharges(folder: Path) -> Iterator[tuple[str, str, bool, str]]:
    for patient, stay, text in _rows(folder, "discharge", ["subject_id", "hadm_id", "text"]):
        if stay:
            yield patient, stay, False, _BLANK.sub(" ", text)


def _codes(folder: Path, table: str, is_fourth: bool) -> dict[str, list[_Code]]:
    columns = ["icd_code", "icd_version"] if is_fourth else ["icd9_code"]
    found = defaultdict(list)
    for stay, place, code, *version in _rows(folder, table, ["hadm_id", "seq_num", *columns]):
        if code := code.strip():
            # MIMIC-IV has six million of them, and only 30,000 different ones.
            fields = (place.zfill(3), code, version[0].strip() if version else "9")
            found[stay].append(_Code(*map(sys.intern, fields)))
    return found


def _find(folder: Path, table: str) -> Path | None:
    names = (f"{table.lower()}.csv", f"{table.lower()}.csv.gz")
    modules = filter(Path.is_dir, (folder / module for module in _MODULES))
    paths = (path for each in (folder, *modules) for path in sorted(each.iterdir()))
    return next((path for path in paths if path.name.lower() in names), None)


def _rows(folder: Path, table: str, columns: Sequence[str]) -> Iterator[list[str]]:
    """The full MIMIC-III names its columns in capitals, and the others in lower case."""
    if (path := _find(folder, table)) is None:
        raise UserError(f"{folder} holds neither {table}.csv nor {table}.csv.gz.")
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            rows = csv.reader(file, strict=True)
            header = [name.lower() for name in next(rows, [])]
            if missing := [column.upper() for column in columns if column not in header]:
                raise UserError(f"{path} has no column {missing[0]}.")
            places = [header.index(column) for column in columns]
            yield from ([row[place] for place in places] for row in rows if row)
    except (EOFError, IndexError, UnicodeError, csv.Error, gzip.BadGzipFile, zlib.error):
        raise UserError(f"{path} is damaged or cut short. Download it again.") from None
