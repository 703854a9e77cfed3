"""Puts a stay's documents in order, and settles its dates and which of them count."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args

from notecoder.claims.stay import printed
from notecoder.claims.stay.one_patient import check_one_patient
from notecoder.claims.stay.stay import DocumentType, Stay, StayDocument, check_size
from notecoder.coding.encounter import DEFAULT_SETTING, Encounter
from notecoder.coding.reply import NoteWarning, Patient
from notecoder.documents.dates import LONG_STAY, unless_placeholder
from notecoder.documents.document import CAVEATS, Document, DocumentError, NoText, check_length
from notecoder.runtime.interruption import stopping_point

ON_ARRIVAL: tuple[DocumentType, ...] = ("emergency", "history_and_physical")
RESULTS: tuple[DocumentType, ...] = ("imaging", "pathology")
# Within one day. The summary is the last word, whenever it is dated.
_IN_A_DAY = [*ON_ARRIVAL, *RESULTS, "other", "consult", "operative", "progress"]
_IN_A_DAY += sorted(set(get_args(DocumentType)) - set(_IN_A_DAY))
# Care in the days before an admission is billed with it, and its H&P may be a month old.
_BEFORE, _OLDEST_HISTORY = datetime.timedelta(3), datetime.timedelta(30)
_AFTER = datetime.timedelta(3)
_MAY_BE_LATE = ("discharge_summary", "operative", "pathology")
_LEFT_OUT = {
    "entered_in_error": "is marked as cancelled or entered in error",
    "superseded_document": "is marked as replaced by a later one",
    "unread_attachment": "has no text that can be read",
    "outside_stay": "is dated outside the stay",
}


@dataclass(frozen=True)
class Entry:
    index: int  # Among those that were sent.
    content: Document
    type: DocumentType
    date: datetime.date | None
    left_out: str | None = None  # The warning's code.

    @property
    def is_summary(self) -> bool:
        return self.type == "discharge_summary"


@dataclass(frozen=True)
class Chart:
    entries: list[Entry]  # As they were written, whatever order they were sent in.
    patient: Patient
    encounter: Encounter
    admitted: datetime.date | None
    is_date_given: bool  # By the caller, and not by a document.

    @property
    def used(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.left_out]

    @property
    def is_cancelled(self) -> bool:
        return all(entry.content.is_cancelled for entry in self.used)

    def warnings(self) -> Iterator[NoteWarning]:
        for entry in sorted(self.entries, key=lambda entry: entry.index):
            if cause := entry.left_out:
                message = f"Document {entry.index} {_LEFT_OUT[cause]}, and was left out."
                yield NoteWarning(code=cause, message=message)
            for caveat, message in CAVEATS.items():
                if caveat in entry.content.caveats and not cause:
                    yield NoteWarning(code=caveat, message=f"Document {entry.index}: {message}")


def chart_of(stay: Stay, today: datetime.date | None = None) -> Chart:
    contents = [document.content for document in stay.documents]
    check_size(len(contents), sum(len(content.text) for content in contents))
    if not any(content.text.strip() for content in contents):
        raise NoText("The stay has no document with text.")
    stay = replace(stay, admitted=unless_placeholder(stay.admitted))
    if stay.admitted and stay.discharged and stay.discharged < stay.admitted:
        raise DocumentError("discharged: It is before the day of admission.")
    check_one_patient(contents)
    entries = _with_withdrawn([_entry(*each) for each in enumerate(stay.documents)])
    standing = _in_order([entry for entry in entries if not entry.left_out], stay.admitted)
    admitted = stay.admitted or _day_admitted(standing, stay.discharged)
    discharged = stay.discharged or _day_discharged(standing, admitted)
    outside = {e.index for e in standing if _is_outside(e, admitted, discharged)}
    # If none is within the dates, it is the dates that are wrong.
    if len(outside) < len(standing):
        entries = [
            replace(e, left_out="outside_stay") if e.index in outside else e for e in entries
        ]
    entries = _in_order(entries, admitted)
    used = [entry for entry in entries if not entry.left_out]
    last = max(filter(None, (e.content.date or e.date for e in used)), default=None)
    patient = _patient(stay.patient, [entry.content for entry in used])
    # An emergency visit that ends in an admission is part of the stay.
    settings = {entry.content.setting for entry in used if entry.type != "emergency"}
    is_visit = (settings or {entry.content.setting for entry in used}) == {"outpatient"}
    setting = stay.setting or ("outpatient" if is_visit else DEFAULT_SETTING)
    day = discharged or last or _day_if_undated(admitted, today or datetime.date.today())
    encounter = Encounter(setting, patient.age, patient.sex, day)
    return Chart(entries, patient, encounter, admitted, is_date_given=bool(stay.discharged))


def _entry(index: int, document: StayDocument) -> Entry:
    stopping_point()
    content, text = document.content, document.content.text
    check_length(len(text))
    kind = document.type or printed.type_titled(content.header.titles) or printed.printed_type(text)
    day = unless_placeholder(document.date) or content.header.written or printed.day_written(text)
    if kind == "discharge_summary":
        day = day or printed.day_discharged(text)
    return Entry(index, content, kind or "other", day)


def _with_withdrawn(entries: list[Entry]) -> list[Entry]:
    """Cancelled documents are read only if there is no other, and then support no code."""
    readable = [entry for entry in entries if entry.content.text.strip()]
    valid = [entry for entry in readable if not entry.content.is_cancelled]
    current = {entry.type for entry in valid if "superseded_document" not in entry.content.caveats}

    def cause(entry: Entry) -> str | None:
        if not entry.content.text.strip():
            return "unread_attachment"
        if entry.content.is_cancelled and valid:
            return "entered_in_error"
        is_replaced = "superseded_document" in entry.content.caveats and entry.type in current
        return "superseded_document" if is_replaced else None

    return [replace(entry, left_out=cause(entry)) for entry in entries]


def _in_order(entries: list[Entry], admitted: datetime.date | None) -> list[Entry]:
    def place(entry: Entry) -> tuple[bool, datetime.date, int, str]:
        undated = datetime.date.max
        if entry.type in ON_ARRIVAL:
            undated = admitted or datetime.date.min
        day = entry.date or undated
        return entry.is_summary, day, _IN_A_DAY.index(entry.type), entry.content.text

    return sorted(entries, key=place)


def _day_admitted(entries: list[Entry], discharged: datetime.date | None) -> datetime.date | None:
    """The last document's word for it, since an earlier one may be of an earlier stay."""
    stated = (
        e.content.header.admitted or printed.day_admitted(e.content.text) for e in reversed(entries)
    )
    arrivals = (entry.date for entry in entries if entry.type in ON_ARRIVAL)
    days = filter(None, (*stated, *arrivals))
    return next((day for day in days if not discharged or day <= discharged), None)


def _day_discharged(entries: list[Entry], admitted: datetime.date | None) -> datetime.date | None:
    summaries = (entry for entry in reversed(entries) if entry.is_summary)
    days = (printed.day_discharged(e.content.text) or e.content.date or e.date for e in summaries)
    return next((day for day in days if day and (not admitted or admitted <= day)), None)


def _day_if_undated(admitted: datetime.date | None, today: datetime.date) -> datetime.date:
    """Today, if the patient may still be in hospital."""
    return today if not admitted or today - LONG_STAY <= admitted <= today else admitted


def _is_outside(
    entry: Entry, admitted: datetime.date | None, discharged: datetime.date | None
) -> bool:
    if not entry.date:
        return False
    margin = _OLDEST_HISTORY if entry.type == "history_and_physical" else _BEFORE
    if admitted and admitted - entry.date > (datetime.timedelta() if entry.is_summary else margin):
        return True
    return bool(discharged and entry.date - discharged > _AFTER and entry.type not in _MAY_BE_LATE)


def _patient(given: Patient, contents: list[Document]) -> Patient:
    ages = (age for age in (given.age, *(each.age for each in contents)) if age is not None)
    sexes = (sex for sex in (given.sex, *(each.sex for each in contents)) if sex != "unknown")
    return Patient(age=next(ages, None), sex=next(sexes, given.sex))
