"""The formats that are read: their media types, their suffixes, and how their content opens."""

import re
from email.message import Message
from typing import Literal

from notecoder.text.escapes import without_escapes

Format = Literal["text", "html", "rtf", "fhir", "ccda", "hl7", "pdf", "docx"]
BINARY_FORMATS: tuple[Format, ...] = ("pdf", "docx")

MEDIA_TYPES: dict[str, Format] = {
    "text/plain": "text",
    "text/html": "html",
    "application/rtf": "rtf",
    "text/rtf": "rtf",
    "application/fhir+json": "fhir",
    "application/xml": "ccda",
    "text/xml": "ccda",
    "x-application/hl7-v2+er7": "hl7",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}
# What EHRs also call them, above all in attachments.
_ALIASES: dict[str, Format] = {
    "application/xhtml": "html",
    "application/xhtml+xml": "html",
    "application/x-rtf": "rtf",
    "application/json+fhir": "fhir",
    "application/cda+xml": "ccda",
    "application/hl7-cda+xml": "ccda",
    "application/hl7-v3+xml": "ccda",
    "text/x-hl7-text+xml": "ccda",
    "application/x-pdf": "pdf",
    "application/hl7-v2": "hl7",
    "application/hl7-v2+er7": "hl7",
}
FORMAT_OF_SUFFIX: dict[str, Format] = {
    ".txt": "text",
    ".html": "html",
    ".htm": "html",
    ".rtf": "rtf",
    ".json": "fhir",
    ".xml": "ccda",
    ".hl7": "hl7",
    ".pdf": "pdf",
    ".docx": "docx",
}

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_SIGNATURES: dict[Format, bytes] = {
    "pdf": rb"(?:\xef\xbb\xbf)?\s{0,9}%PDF-",
    "docx": rb"PK\x03\x04",
}
_BINARY = {
    "a PDF": _SIGNATURES["pdf"],
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*",
    "a Word, Excel or zip file": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "a gzip file": rb"\x1f\x8b",
}
_PROLOGUE = r"(?:<\?[^>]*+>\s*+|<!--(?>.*?-->)\s*+)*+"
_OPENINGS: dict[Format, str] = {
    "rtf": r"\{\\rtf",
    "hl7": r"(?:MSH|FHS|BHS)[^\w\s]{5}",
    "fhir": r'\{\s*+"(?=.*?resourceType"\s*+:)',
    "html": _PROLOGUE
    + r"(?i:<!doctype html|<(?:html|head|body|div|p|h[1-6]|table|pre|[ou]l)[\s>])",
    "ccda": r"<\?xml|" + _PROLOGUE + r"<(?:\w++:)?(?:ClinicalDocument|section)[\s>]",
}
_OPENING = 100  # Characters, in which a colour code could hide the format.
_HTML_SECTION = re.compile(r"</(?:h[1-6]|p|li|div)>", re.IGNORECASE)


def parse_media_type(header: str) -> tuple[str, str | None]:
    """The type in lower case, and its charset."""
    message = Message()
    # Its parser is quadratic, and an attachment's type is as long as its sender likes.
    header = header[:200]
    message["Content-Type"] = header.encode("ascii", "replace").decode()
    return header.partition(";")[0].strip().lower(), message.get_content_charset()


def format_named(media_type: str) -> Format | None:
    return MEDIA_TYPES.get(media_type) or _ALIASES.get(media_type)


def binary_format(data: bytes, named: Format | None) -> Format | None:
    if named == "pdf" and b"%PDF-" in data[:1024]:  # Viewers pass over what stands before it.
        return "pdf"
    return next((name for name, opening in _SIGNATURES.items() if re.match(opening, data)), None)


def binary_kind(data: bytes) -> str | None:
    return next((kind for kind, opening in _BINARY.items() if re.match(opening, data)), None)


def format_shown(text: str) -> Format | None:
    """The format that the content plainly has, whatever it was called."""
    text = (without_escapes(text[:_OPENING]) + text[_OPENING:]).lstrip()
    shown = next((name for name, opens in _OPENINGS.items() if re.match(opens, text, re.S)), None)
    # HTML has a <section> too.
    if shown == "ccda" and text.startswith("<section") and _HTML_SECTION.search(text):
        return "html"
    return shown
