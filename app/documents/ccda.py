"""C-CDA -> the narrative of its sections, or the document that it encloses."""

import zlib
from collections.abc import Iterator
from datetime import date
from functools import partial
from xml.etree.ElementTree import Element

from notecoder.documents.allowance import Allowance
from notecoder.documents.attachments import (
    ReadAttached,
    as_attached,
    from_base64,
    only_a_link,
    read_parts,
)
from notecoder.documents.ccda_entries import entries_of
from notecoder.documents.ccda_remarks import write_remarks
from notecoder.documents.dates import day_of_care, earliest_care
from notecoder.documents.document import (
    LARGEST_DOCUMENT,
    Caveat,
    Document,
    DocumentError,
    NoText,
    several,
)
from notecoder.documents.header import header_of
from notecoder.documents.lines import Line, laid_out
from notecoder.documents.links import cda_link
from notecoder.documents.markup import parse_xml
from notecoder.documents.narrative import Narrative
from notecoder.documents.patient import age_at, setting_of, sex_of
from notecoder.documents.sections import Section, lists_procedures, sections_read
from notecoder.runtime.interruption import stopping_point

_STATUSES: dict[str, Caveat] = {
    "new": "draft_document",
    "active": "draft_document",
    "held": "draft_document",
    "nullified": "entered_in_error",
    "cancelled": "entered_in_error",
    "aborted": "entered_in_error",
    "obsolete": "superseded_document",
}
_WINDOW_BITS = {"DF": -15, "ZL": 15, "GZ": 31}
_ENCOUNTER_TIME = "componentOf/encompassingEncounter/effectiveTime"
_SERVICE_TIME = "documentationOf/serviceEvent/effectiveTime"
_LINKS = ("recordTarget/patientRole/id", "componentOf/encompassingEncounter/id")
_ENDS = (f"{_ENCOUNTER_TIME}/high", _ENCOUNTER_TIME, f"{_SERVICE_TIME}/high", _SERVICE_TIME)
# The share of an attached note's words that a narrative has when it is the same note.
_SAME_NOTE = 0.8


def read_ccda(text: str, read: ReadAttached, allowance: Allowance) -> Document:
    root = parse_xml(text, allowance)
    if root.tag == "section":
        return _Body(read, None).document([root])
    if root.tag != "ClinicalDocument":
        raise DocumentError(
            "The XML is not C-CDA, whose root is ClinicalDocument or section. Send FHIR as JSON."
        )
    if len(root.findall("recordTarget")) > 1:
        raise several("patients")

    def value(path: str, attribute: str = "value") -> str:
        element = root.find(path)
        return "" if element is None else element.get(attribute, "")

    patient = "recordTarget/patientRole/patient"
    # Not the serviceEvent's time, which in a summary of care may start at birth.
    times = [value(path) for path in (f"{_ENCOUNTER_TIME}/low", _ENCOUNTER_TIME, "effectiveTime")]
    if (enclosed := root.find("component/nonXMLBody/text")) is not None:
        document = _attached(enclosed, read)
    else:
        sections = root.findall("component/structuredBody/component/section")
        document = _Body(read, earliest_care(*times)).document(sections)
    age = age_at(value(f"{patient}/birthTime"), *times)
    sex = sex_of(value(f"{patient}/administrativeGenderCode", "code"))
    classes = root.iterfind("componentOf/encompassingEncounter/code")
    setting = setting_of(*(code for element in classes for code in _codes(element)))
    began, _, written = times
    day = day_of_care(map(value, _ENDS), [began], [written], is_stay=setting == "inpatient")
    identifiers = root.iterfind("recordTarget/patientRole/id")
    header = header_of(
        [value("code", "code"), root.findtext("title", ""), value("code", "displayName")],
        [written],
        [began],
        [value(f"{patient}/birthTime")],
        ((each.get("root", ""), each.get("extension", "")) for each in identifiers),
        *(cda_link(value(path, "root"), value(path, "extension")) for path in _LINKS),
    )
    status = _STATUSES.get(value("statusCode", "code"))
    return document.about(age, sex, setting, day).noting(status).under(header)


class _Body:
    def __init__(self, read: ReadAttached, earliest_care: date | None) -> None:
        self._read = read
        self._earliest_care = earliest_care
        self._narrative = Narrative(_is_deleted, typed_breaks=True)
        self._caveats: set[Caveat] = set()
        self._why_empty = "No section of the C-CDA has narrative text."

    def document(self, sections: list[Element]) -> Document:
        note = sections_read([self._section(section) for section in sections], self._earliest_care)
        note = note.noting(*self._caveats, "omitted_text" if self._narrative.omitted else None)
        if not note.text and "omitted_text" not in note.caveats:
            raise NoText(self._why_empty)
        return note

    def _section(self, section: Element) -> Section:
        stopping_point()
        title = section.findtext("title", "")
        codes = [code for concept in section.findall("code") for code in _codes(concept)]
        if section.find("entry") is not None and (narrative := section.find("text")) is not None:
            entries = entries_of(section, lists_procedures(title, codes), self._earliest_care)
            write_remarks(narrative, entries)
        lines = [
            line for text in section.iterfind("text") for line in self._narrative.lines_of(text)
        ]
        lines += list(self._attached_lines(section, lines))
        parts = [self._section(part) for part in section.iterfind("component/section")]
        return Section(title, codes, lines, parts)

    def _attached_lines(self, section: Element, narrative: list[Line]) -> Iterator[Line]:
        """An entry may enclose a note, which the narrative should repeat but may only mention."""
        enclosed = section.findall("entry//*[@representation='B64']")
        if not enclosed:
            return
        try:
            note = read_parts((partial(_attached, part, self._read) for part in enclosed), "")
        except NoText as cause:
            self._caveats.add("unread_attachment")
            self._why_empty = str(cause)
            return
        if note.is_cancelled:
            self._caveats.add("omitted_text")
            return
        words = set(note.wording)
        shared = words.intersection(Document(laid_out(narrative)).wording)
        if len(shared) < _SAME_NOTE * len(words):
            self._caveats |= note.caveats
            yield from map(Line, note.text.splitlines())


def _codes(concept: Element) -> list[str]:
    """Its own, then those of its translations."""
    return [coding.get("code", "") for coding in (concept, *concept.iterfind("translation"))]


def _is_deleted(element: Element) -> bool:
    return element.get("revised") == "delete" or "strike" in element.get("styleCode", "").lower()


def _attached(element: Element, read: ReadAttached) -> Document:
    content = "".join([element.text or "", *(child.tail or "" for child in element)])
    media_type = element.get("mediaType", "text/plain")
    if not content.strip() and element.find("reference") is not None:
        raise only_a_link()
    if element.get("representation") != "B64":
        return as_attached(content, media_type, read)
    data = from_base64(content)
    if compression := element.get("compression"):
        data = _inflated(data, compression)
    charset = element.get("charset")
    return read(data, f"{media_type};charset={charset}" if charset else media_type)


def _inflated(data: bytes, compression: str) -> bytes:
    """Stops just past the limit on a document, which then refuses it."""
    if compression not in _WINDOW_BITS:
        raise DocumentError("Its attachment's compression must be DF, GZ or ZL.")
    inflater = zlib.decompressobj(_WINDOW_BITS[compression])
    damaged = DocumentError("Its compressed attachment is damaged.")
    try:
        inflated = inflater.decompress(data, LARGEST_DOCUMENT + 1)
    except zlib.error:
        raise damaged from None
    if len(inflated) <= LARGEST_DOCUMENT and (not inflater.eof or inflater.unused_data):
        raise damaged
    return inflated
