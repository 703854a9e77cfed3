"""MIMIC-III's own tables: each admission's discharge summary and codes."""

import csv
import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from notecoder.errors import UserError

# Stands where a name or a date was taken out.
_REDACTION = re.compile(r"\[\*\*.*?\*\*\]", re.DOTALL)


class Admission(NamedTuple):
    patient: str
    text: str  # The report, then its addenda.
    diagnoses: list[str]  # Undotted, the principal first.
    procedures: list[str]


def read_admissions(folder: Path) -> Iterator[Admission]:
    """Only the discharge summaries are held, and those compressed."""
    diagnoses, procedures = (_codes(folder, table) for table in ("DIAGNOSES_ICD", "PROCEDURES_ICD"))
    summaries: dict[tuple[str, str], list[tuple[bool, bytes]]] = defaultdict(list)
    columns = ["subject_id", "hadm_id", "category", "description", "iserror", "text"]
    for patient, stay, category, description, error, text in _rows(folder, "NOTEEVENTS", columns):
        if category.strip().lower() == "discharge summary" and stay and error != "1":
            packed = zlib.compress(_REDACTION.sub(" ", text).encode(), 1)
            summaries[patient, stay].append((description.strip().lower() == "addendum", packed))
    for patient, stay in sorted(summaries):
        parts = sorted(summaries.pop((patient, stay)), key=lambda part: part[0])
        text = "\n\n".join(zlib.decompress(packed).decode() for _, packed in parts)
        yield Admission(patient, text, diagnoses.get(stay, []), procedures.get(stay, []))


def _codes(folder: Path, table: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for stay, place, code in _rows(folder, table, ["hadm_id", "seq_num", "icd9_code"]):
        if code:
            found[stay].append((place.zfill(3), code))
    return {stay: [code for _, code in sorted(codes)] for stay, codes in found.items()}


def _rows(folder: Path, table: str, columns: Sequence[str]) -> Iterator[list[str]]:
    """The full data set names its columns in capitals, and the demo in lower case."""
    names = (f"{table}.CSV", f"{table}.CSV.GZ")
    path = next((path for path in sorted(folder.iterdir()) if path.name.upper() in names), None)
    if path is None:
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
