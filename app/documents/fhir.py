"""FHIR R4 -> the one note in a DocumentReference, DiagnosticReport, Composition or Binary."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from notecoder.documents.allowance import Allowance
from notecoder.documents.attachments import Part, ReadAttached, from_base64, only_a_link, read_parts
from notecoder.documents.dates import day_of_care, earliest_care
from notecoder.documents.document import (
    Caveat,
    Document,
    DocumentError,
    NoText,
    TooLarge,
    check_attachments,
    check_length,
    several,
)
from notecoder.documents.fhir_bundles import (
    as_one_note,
    best_rendition,
    check_one_note,
    with_reports,
)
from notecoder.documents.fhir_headers import fhir_header
from notecoder.documents.fhir_resources import (
    Resource,
    Resources,
    objects_at,
    parse_resource,
    text_at,
    texts_at,
)
from notecoder.documents.html import html_lines, read_html
from notecoder.documents.media import format_named, parse_media_type
from notecoder.documents.patient import age_at, setting_of, sex_of
from notecoder.documents.sections import Section, sections_read
from notecoder.runtime.interruption import stopping_point

_NOTES = ("DocumentReference", "DiagnosticReport", "Composition")
_NO_NOTE = "It holds no DocumentReference, DiagnosticReport, Composition or Binary with a note."
_MOST_NOTES = 1000
_CONTENT = ("contentType", "data", "url")
_STATUSES: dict[str, Caveat] = {
    "registered": "draft_document",
    "partial": "draft_document",
    "preliminary": "draft_document",
    "cancelled": "entered_in_error",
    "entered-in-error": "entered_in_error",
    "superseded": "superseded_document",
}
# Markup comes first: it says what is a heading, a row or struck out, and plain text cannot.
_BEST_FIRST = ("ccda", "html", "rtf", "text", "fhir", "hl7", "docx", "pdf", None)
_CARE_TIMES = ("context.period.start", "effectiveDateTime", "effectivePeriod.start")
_ENDS = ("context.period.end", "effectivePeriod.end", "effectiveDateTime", "event.period.end")
_CLASSES = ("class.code", "class.coding.code")
_WRITING_TIMES = ("content.attachment.creation", "date", "issued")


def read_fhir(text: str, read: ReadAttached, allowance: Allowance) -> Document:
    return _Notes(Resources(parse_resource(text, allowance)), read, allowance).the_one()


def read_fhir_notes(text: str, read: ReadAttached, allowance: Allowance) -> Iterator[Document]:
    return _Notes(Resources(parse_resource(text, allowance)), read, allowance).each()


class _Notes:
    def __init__(self, resources: Resources, read: ReadAttached, allowance: Allowance) -> None:
        self._resources = resources
        self._read = read
        self._allowance = allowance
        self._patients = resources.of_type("Patient")
        self._encounters = resources.of_type("Encounter")
        self._attached: set[int] = set()  # The Binaries that are some note's attachment.
        self._omitted = False
        self._characters = 0

    def the_one(self) -> Document:
        """A report is often listed twice, once as a DocumentReference. That is one note."""
        holders = self._holders()
        if len({self._subject(holder) for holder in holders} - {""}) > 1:
            raise several("patients")
        composition = self._resources.composition()
        notes: list[Document] = []
        causes: list[str] = []
        for holder in sorted(holders, key=lambda holder: holder is not composition):
            stopping_point()
            # A document's loose Binary is its style sheet or a picture.
            is_loose = composition and notes and holder["resourceType"] == "Binary"
            if id(holder) in self._attached or is_loose:
                continue
            try:
                note = self._described(self._note(holder), holder)
            except NoText as cause:
                causes += [str(cause)] if str(cause) != _NO_NOTE else []
                continue
            notes.append(note)
            if not composition:
                check_one_note(notes)
            elif holder is composition and note.is_cancelled:
                break
        if not notes:
            raise NoText(causes[0] if causes else _NO_NOTE)
        if composition:
            whole = self._described(with_reports(notes), composition)
        else:
            whole = as_one_note(notes)
        return whole.noting("unread_attachment" if causes else None)

    def each(self) -> Iterator[Document]:
        """For a stay. A note that can't be read has no text, so that its loss can be told."""
        holders = self._holders()
        if len({self._subject(holder) for holder in holders} - {""}) > 1:
            raise DocumentError("Its notes are of different patients. Send one patient's stay.")
        if self._resources.composition() and len(self._resources.of_type(*_NOTES)) == 1:
            yield self.the_one()
            return
        causes, has_text = [], False
        for holder in holders:
            stopping_point()
            self._characters, self._omitted = 0, False
            if id(holder) in self._attached:
                continue
            try:
                note = self._note(holder)
                has_text = True
            except NoText as cause:
                if str(cause) == _NO_NOTE:
                    continue
                causes.append(str(cause))
                note = Document("").noting("unread_attachment")
            yield self._described(note, holder)
        if not has_text:
            raise NoText(causes[0] if causes else _NO_NOTE)

    def _holders(self) -> list[Resource]:
        holders = [*self._resources.of_type(*_NOTES), *self._resources.of_type("Binary")]
        if len(holders) > _MOST_NOTES:
            raise TooLarge(f"The Bundle has over {_MOST_NOTES:,} notes and reports.")
        return holders

    def _subject(self, holder: Resource) -> int | str:
        reference = text_at(holder, "subject.reference")
        patient = self._resources.find(reference, holder)
        return id(patient) if patient else reference

    def _encounter(self, holder: Resource) -> Resource:
        reference = text_at(holder, "context.encounter.reference")
        if reference := reference or text_at(holder, "encounter.reference"):
            return self._resources.find(reference, holder)
        # A summary's one Encounter may be a visit of years ago, which a section lists.
        is_its_own = len(self._encounters) == 1 and holder["resourceType"] != "Composition"
        return self._encounters[0] if is_its_own else {}

    def _described(self, note: Document, holder: Resource) -> Document:
        if "subject" in holder:
            patient = self._resources.find(text_at(holder, "subject.reference"), holder)
        elif len(self._patients) > 1:
            raise several("patients")
        else:
            patient = self._patients[0] if self._patients else {}
        encounter = self._encounter(holder)
        times = [text_at(holder, path) for path in (*_CARE_TIMES, *_WRITING_TIMES)]
        age = age_at(text_at(patient, "birthDate"), text_at(encounter, "period.start"), *times)
        statuses = (_STATUSES.get(text_at(holder, name)) for name in ("status", "docStatus"))
        setting = setting_of(*(text_at(encounter, path) for path in _CLASSES))
        day = day_of_care(
            [text_at(encounter, "period.end"), *(text_at(holder, path) for path in _ENDS)],
            [*times[: len(_CARE_TIMES)], text_at(encounter, "period.start")],
            times[len(_CARE_TIMES) :],
            is_stay=setting == "inpatient",
        )
        note = note.under(fhir_header(holder, patient, encounter))
        return note.about(age, sex_of(text_at(patient, "gender")), setting, day).noting(*statuses)

    def _note(self, holder: Resource) -> Document:
        match holder["resourceType"]:
            case "DocumentReference":
                return self._best(objects_at(holder, "content.attachment"), holder)
            case "DiagnosticReport":
                return self._report(holder)
            case "Composition":
                sections = [self._section(part) for part in objects_at(holder, "section")]
                admitted = text_at(self._encounter(holder), "period.start")
                note = sections_read(sections, earliest_care(admitted, text_at(holder, "date")))
                if not note.text:
                    raise NoText(_NO_NOTE)
                return note.noting("omitted_text" if self._omitted else None)
        return self._attachment(holder)

    def _report(self, report: Resource) -> Document:
        conclusion = Document(text_at(report, "conclusion"))
        forms = objects_at(report, "presentedForm")
        try:
            note = self._best(forms, report)
        except NoText:
            note = read_html(text_at(report, "text.div"), self._allowance)
            note = note if note.text else conclusion
            if not note.text.strip():
                raise
            note = note.noting("unread_attachment" if forms else None)
        if " ".join(conclusion.wording) in " ".join(note.wording):
            return note
        return replace(note, text=f"{note.text}\n\nConclusion:\n{conclusion.text}")

    def _section(self, section: Resource) -> Section:
        stopping_point()
        lines, omitted = html_lines(text_at(section, "text.div"), self._allowance)
        self._omitted |= omitted
        # One for the section itself, so that empty ones cannot go on for ever.
        self._characters += 1 + sum(len(line.text) + 1 for line in lines)
        check_length(self._characters)
        parts = [self._section(part) for part in objects_at(section, "section")]
        names = (text_at(section, path) for path in ("title", "code.text", "code.coding.display"))
        title = next(filter(None, names), "")
        return Section(title, texts_at(section, "code.coding.code"), lines, parts)

    def _best(self, attachments: list[Resource], holder: Resource) -> Document:
        """Attachments of different types are renditions of one note, and of one type its parts."""
        check_attachments(len(attachments))
        parts: dict[int, list[Part]] = {}
        for attachment in attachments:
            stopping_point()
            linked = self._resources.find(text_at(attachment, "url"), holder)
            if text_at(linked, "resourceType") == "Binary":
                self._attached.add(id(linked))
                if not text_at(attachment, "data"):
                    attachment = {name: linked.get(name, attachment.get(name)) for name in _CONTENT}
            named = format_named(parse_media_type(text_at(attachment, "contentType"))[0])
            part = partial(self._attachment, attachment)
            parts.setdefault(_BEST_FIRST.index(named), []).append(part)
        renditions, causes = [], []
        for rank in sorted(parts):
            try:
                renditions.append(read_parts(parts[rank], _NO_NOTE))
            except NoText as cause:
                causes.append(str(cause))
        if not renditions:
            raise NoText(causes[0] if causes else _NO_NOTE)
        return best_rendition(renditions)

    def _attachment(self, attachment: Resource) -> Document:
        data = text_at(attachment, "data")
        if not data and text_at(attachment, "url"):
            raise only_a_link()
        return self._read(from_base64(data), text_at(attachment, "contentType"))
