"""A site's coded notes, from a table or from MIMIC, and an account of what was read."""

import datetime
import hashlib
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, cast, get_args

from notecoder.coding.encounter import Encounter, Setting
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import Kind
from notecoder.coding.labels.space import LabelSpace
from notecoder.documents.document import LONGEST_NOTE
from notecoder.tables.reading import TableError, read_table
from notecoder.training.coding.labelled_notes import LabelledNote
from notecoder.training.site.codes import Fault, holds_number, read_codes
from notecoder.training.sources.mimic import read_admissions

_EXAMPLES = 8


@dataclass(slots=True)
class SiteNote:
    packed: bytes  # Years of notes must fit in memory.
    setting: Setting
    codes: list[str]  # The principal diagnosis first.
    patient: str
    date: datetime.date = field(default_factory=datetime.date.today)

    @property
    def encounter(self) -> Encounter:
        return Encounter(self.setting, date=self.date)

    @property
    def text(self) -> str:
        return zlib.decompress(self.packed).decode(errors="replace")

    def labelled(self) -> LabelledNote:
        return LabelledNote(self.text, self.setting, self.codes, "site")


class _Record(NamedTuple):
    number: int
    id: str
    patient: str
    text: str
    setting: Setting
    codes: dict[Kind, str]


@dataclass
class Intake:
    """Rows are named by number and never quoted."""

    source: Path
    knowledge: Knowledge  # Of the bundle whose codes they must be.
    notes: list[SiteNote] = field(default_factory=list)
    rows: int = 0
    joined: int = 0
    repeats: int = 0
    unnamed_patients: int = 0
    other_stays: int = 0
    skipped: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    faults: dict[Fault, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    @property
    def kinds(self) -> set[Kind]:
        """A file with no procedures says nothing of them, and is not held against them."""
        return {self.knowledge.kind_of(code) for note in self.notes for code in note.codes}

    @property
    def foreign_row(self) -> str:
        return f"its codes are {Fault.FOREIGN.worded_for(self.knowledge)}"

    def digest(self) -> str:
        digest = hashlib.sha256()
        for note in self.notes:
            digest.update(repr((note.text, note.setting, note.codes, note.patient)).encode())
        return digest.hexdigest()

    def report(self) -> Iterator[str]:
        patients = len({note.patient for note in self.notes})
        codes = len({code for note in self.notes for code in note.codes})
        yield (
            f"Read {self.rows:,} rows of {self.source}: {len(self.notes):,} notes of "
            f"{patients:,} patients, with {codes:,} different codes."
        )
        for count, remark in (
            (self.unnamed_patients, "Notes with no patient_id, each counted as one patient"),
            (self.other_stays, "Stays left out, as they are coded in the other system"),
            (self.joined, "Rows joined to an earlier one with the same id and text"),
            (self.repeats, "Codes given twice for one note, and counted once"),
        ):
            if count:
                yield f"{remark}: {count:,}."
        for cause, rows in self.skipped.items():
            yield f"Rows skipped because {cause}: {len(rows):,} (row {_some(map(str, rows))})."
        for fault, uses in self.faults.items():
            named = _some(f"{code} x{count}" for code, count in uses.most_common() if code)
            cause = fault.worded_for(self.knowledge)
            yield f"Codes left out as {cause}: {uses.total():,}{named and f' ({named})'}."

    def check(self) -> None:
        title = self.knowledge.system.title
        is_foreign = len(self.skipped.get(self.foreign_row, ())) > len(self.notes)
        if is_foreign or (self.other_stays and not self.rows):
            cause = f"{self.foreign_row}, and this model learns {title}"
            raise TableError(self.source, f"{cause}. Choose with --code-system")
        if not self.notes:
            raise TableError(self.source, f"no row has both a note and a billable {title} code")


def _some(items: Iterable[str]) -> str:
    items = list(items)
    return ", ".join(items[:_EXAMPLES] + ["..."] * (len(items) > _EXAMPLES))


def read_coded_table(path: Path, knowledge: Knowledge, setting: Setting) -> Intake:
    return _take_in(path, _table_records(path, setting), knowledge)


def read_mimic(folder: Path, knowledge: Knowledge) -> Intake:
    version = re.sub(r"\D", "", knowledge.system.name)
    other_stays = 0

    def records() -> Iterator[_Record]:
        nonlocal other_stays
        for number, stay in enumerate(read_admissions(folder), 1):
            if stay.icd_versions - {version}:
                other_stays += 1
                continue
            diagnoses, procedures = " ".join(stay.diagnoses), " ".join(stay.procedures)
            codes: dict[Kind, str] = {"diagnosis": diagnoses, "procedure": procedures}
            yield _Record(number, "", stay.patient, stay.text, "inpatient", codes)

    intake = _take_in(folder, records(), knowledge)
    intake.other_stays = other_stays
    return intake


def _table_records(path: Path, usual_setting: Setting) -> Iterator[_Record]:
    optional = ["procedures", "id", "patient_id", "setting"]
    for row in read_table(path, ["text", "diagnoses"], optional):
        for column in ("diagnoses", "procedures"):
            if holds_number(row.cells[column]):
                cause = f"a code in '{column}' is a number and may have lost zeros"
                raise TableError(path, f"{cause}: format the column as text", row.number)
        setting = row.text("setting").strip().lower() or usual_setting
        if setting not in get_args(Setting):
            raise TableError(path, "the setting must be inpatient or outpatient", row.number)
        yield _Record(
            row.number,
            row.text("id").strip(),
            row.text("patient_id").strip().casefold(),
            row.text("text"),
            cast(Setting, setting),
            {"diagnosis": row.text("diagnoses"), "procedure": row.text("procedures")},
        )


def _take_in(source: Path, records: Iterable[_Record], knowledge: Knowledge) -> Intake:
    intake = Intake(source, knowledge)
    by_id: dict[tuple[str, str, bytes], SiteNote] = {}
    for record in records:
        intake.rows += 1
        if not (codes := _usable_codes(record, intake)):
            continue
        packed = zlib.compress(record.text.encode(errors="replace"), 1)
        # A database join gives a row for each code, and repeats the note in all of them.
        if note := by_id.get((record.id, record.patient, packed)):
            intake.joined += 1
        else:
            intake.unnamed_patients += not record.patient
            patient = f"id {record.patient}" if record.patient else f"note {len(intake.notes)}"
            intake.notes.append(note := SiteNote(packed, record.setting, [], patient))
            if record.id:
                by_id[record.id, record.patient, packed] = note
        intake.repeats += len(codes) - len(set(codes))
        note.codes = list(dict.fromkeys(note.codes + codes))
        note.date = _day_of(note.codes, knowledge.labels)
    return intake


def _day_of(codes: list[str], labels: LabelSpace) -> datetime.date:
    """The day nearest to today on which the codes were valid, so that an old code is not missed.

    The codes tell it better than a column could: de-identified notes have their dates shifted.
    """
    lifetimes = [labels.lifetimes[code] for code in codes if code in labels.lifetimes]
    day = max([datetime.date.today().isoformat(), *(first for first, _ in lifetimes)])
    return datetime.date.fromisoformat(min([day, *(last for _, last in lifetimes if last)]))


def _usable_codes(record: _Record, intake: Intake) -> list[str]:
    """None of them, if the row is skipped."""
    found = [
        pair
        for kind, cell in record.codes.items()
        for pair in read_codes(cell, kind, intake.knowledge)
    ]
    codes = [code for code, fault in found if not fault]
    # Some codes exist in both systems, so the row's others can't be trusted either.
    is_foreign = sum(fault is Fault.FOREIGN for _, fault in found) >= max(len(codes), 1)
    for code, fault in found:
        if fault and not is_foreign:
            intake.faults[fault][code] += 1
    for applies, cause in (
        (is_foreign, intake.foreign_row),
        (not record.text.strip(), "the note is blank"),
        (len(record.text) > LONGEST_NOTE, f"the note is over {LONGEST_NOTE:,} characters"),
        (not codes, "it has no billable code"),
    ):
        if applies:
            intake.skipped[cause].append(record.number)
            return []
    return codes
