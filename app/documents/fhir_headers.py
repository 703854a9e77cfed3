"""What a FHIR note's resource says of its type, its day and its patient."""

from notecoder.documents.fhir_resources import Resource, objects_at, text_at, texts_at
from notecoder.documents.header import MOST_IDENTIFIERS, Header, header_of
from notecoder.documents.links import fhir_link

_CONCEPTS = ("type", "code", "category")
_TITLES = (
    *(f"{name}.{part}" for name in _CONCEPTS for part in ("coding.code", "text", "coding.display")),
    *("title", "description", "content.attachment.title"),
)
_WRITTEN = ("content.attachment.creation", "effectiveDateTime", "date", "issued")


def fhir_header(holder: Resource, patient: Resource, encounter: Resource) -> Header:
    identifiers = objects_at(patient, "identifier", MOST_IDENTIFIERS)
    identifiers += objects_at(holder, "subject.identifier", MOST_IDENTIFIERS)
    ids = [(text_at(each, "system"), text_at(each, "value")) for each in identifiers]
    # A local or temporary name, such as "#p" or a UUID, means nothing in another document.
    reference = text_at(holder, "subject.reference").partition("/_history/")[0]
    if "Patient/" in reference:
        ids.insert(0, ("Patient", reference.rpartition("Patient/")[2]))
    return header_of(
        (title for path in _TITLES for title in texts_at(holder, path)),
        (text_at(holder, path) for path in _WRITTEN),
        [text_at(encounter, "period.start")],
        [text_at(patient, "birthDate")],
        ids,
        fhir_link(holder, ("subject",), patient),
        fhir_link(holder, ("context.encounter", "encounter"), encounter),
    )
