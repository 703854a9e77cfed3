"""Bytes or a file in any format that is read -> a Document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from notecoder.documents.allowance import Allowance
from notecoder.documents.attachments import not_read
from notecoder.documents.ccda import read_ccda
from notecoder.documents.document import (
    LARGEST_DOCUMENT,
    Document,
    DocumentError,
    NoText,
    TooLarge,
    UnsupportedFormat,
    check_attachments,
    check_length,
)
from notecoder.documents.docx import read_docx
from notecoder.documents.docx_package import compound_file_refusal
from notecoder.documents.fhir import read_fhir, read_fhir_notes
from notecoder.documents.hl7_segments import declared_charset
from notecoder.documents.hl7v2 import read_hl7
from notecoder.documents.html import read_html
from notecoder.documents.media import (
    BINARY_FORMATS,
    COMPOUND_FILE,
    FORMAT_OF_SUFFIX,
    MEDIA_TYPES,
    Format,
    binary_format,
    binary_kind,
    format_named,
    format_shown,
    parse_media_type,
)
from notecoder.documents.pdf import read_pdf
from notecoder.documents.plain import NotText, not_text, text_of
from notecoder.documents.rtf import read_rtf, without_binary
from notecoder.runtime.interruption import stopping_point

SUFFIXES = frozenset(FORMAT_OF_SUFFIX)
_DEEPEST_ATTACHMENT = 3
# Compression, or many references to one attachment, can make them outweigh their document.
_MOST_ATTACHED_BYTES = 2 * LARGEST_DOCUMENT
_NEVER_IN_TEXT = re.compile(r"[\x00-\x06]")
_PADDING = re.compile(r"\0(?<!\0\0)\0*+(?=[\r\n])")  # Of a fixed-width export's lines.
_NOT_ONE_NOTE = frozenset(".csv .tsv .jsonl .ndjson .xlsx .xls .odt .eml".split())


def read_document(data: bytes, media_type: str) -> Document:
    """`media_type` is a Content-Type, with any parameters."""
    name, charset = parse_media_type(media_type)
    if not (named := format_named(name)):
        raise UnsupportedFormat(f"Its type must be one of {', '.join(MEDIA_TYPES)}.")
    return _Reading().read(data, named, charset)


def read_bundle(data: bytes, media_type: str) -> Iterator[Document]:
    """Each note of a FHIR Bundle, as a document of its own."""
    return _Reading().read_notes(data, parse_media_type(media_type)[1])


def read_file(path: Path) -> Document:
    """A file with an unknown suffix, or none, is read as what its content shows."""
    suffix = path.suffix.lower()
    if suffix == ".doc":
        raise UnsupportedFormat("An old Word (.doc) file is not read as a note. Save it as DOCX.")
    if suffix in _NOT_ONE_NOTE:
        suffixes = ", ".join(FORMAT_OF_SUFFIX)
        raise UnsupportedFormat(f"A {suffix} file is not read as a note. These are: {suffixes}.")
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_DOCUMENT + 1)
    except OSError as error:
        raise DocumentError(f"It cannot be read: {error.strerror}.") from None
    return _Reading().read(data, FORMAT_OF_SUFFIX.get(suffix))


def _whole_characters(text: str) -> str:
    """RTF writes an emoji as two halves, and JSON can hold half of one."""
    return text.encode("utf_16", "surrogatepass").decode("utf_16", "replace")


def _check_size(data: bytes) -> None:
    if len(data) > LARGEST_DOCUMENT:
        raise TooLarge("The document is over 10 MB.")


def _checked(document: Document, named: Format | None, actual: Format) -> Document:
    check_length(len(document.text))
    if not document.text.strip():
        omitted = "omitted_text" in document.caveats
        raise NoText("All its text is hidden or struck out." if omitted else "It has no text.")
    whole = _whole_characters(document.text)
    mismatch = named not in (None, actual)
    return replace(document, text=whole).noting("format_mismatch" if mismatch else None)


class _Reading:
    """One document and all that it encloses, which share the limits."""

    def __init__(self) -> None:
        self._depth = self._attachments = self._attached_bytes = 0
        self._allowance = Allowance()

    def read(self, data: bytes, named: Format | None, charset: str | None = None) -> Document:
        return self._binary(data, named) or self._document(self._decoded(data, charset), named)

    def read_notes(self, data: bytes, charset: str | None) -> Iterator[Document]:
        text = self._decoded(data, charset)
        for note in read_fhir_notes(text, self._read_attached, self._allowance):
            check_length(len(note.text))
            self._attachments = 0
            yield replace(note, text=_whole_characters(note.text))

    def _binary(self, data: bytes, named: Format | None) -> Document | None:
        if data.startswith(COMPOUND_FILE):
            raise compound_file_refusal(data)
        if not (actual := binary_format(data, named)):
            return None
        _check_size(data)
        if actual == "pdf":
            document = read_pdf(data, self._allowance)
        else:
            document = read_docx(data, self._read_attached, self._allowance)
        return _checked(replace(document, is_laid_out=True), named, actual)

    def _decoded(self, data: bytes, charset: str | None) -> str:
        _check_size(data)
        if kind := binary_kind(data):
            raise not_read(kind)
        stopping_point()
        text = text_of(without_binary(data, self._allowance), charset or declared_charset(data))
        text = text.rstrip("\0\x1a")  # Some writers end a document with NUL or Ctrl-Z.
        text = _PADDING.sub(lambda padding: " " * len(padding[0]), text)
        if _NEVER_IN_TEXT.search(text):
            raise not_text()
        return text

    def _document(self, text: str, named: Format | None) -> Document:
        if not text.strip():
            raise NoText("The note is blank.")
        actual = format_shown(text) or named or "text"
        return _checked(self._parse(text, actual), named, actual)

    def _parse(self, text: str, actual: Format) -> Document:
        match actual:
            case "text":
                return Document(text)
            case "html":
                return read_html(text, self._allowance)
            case "rtf":
                return read_rtf(text, self._allowance)
            case "fhir":
                return read_fhir(text, self._read_attached, self._allowance)
            case "ccda":
                return read_ccda(text, self._read_attached, self._allowance)
            case "hl7":
                return read_hl7(text, self._read_attached, self._allowance)
            case "pdf" | "docx":
                raise NoText(
                    f"It is not a {actual.upper()} file, as its type or name says, or is damaged."
                    " Send the file's own bytes."
                )

    def _read_attached(self, data: bytes, media_type: str) -> Document:
        self._attachments += 1
        self._attached_bytes += len(data)
        check_attachments(self._attachments)
        if self._attached_bytes > _MOST_ATTACHED_BYTES:
            raise TooLarge("Its attachments are over 20 MB in all.")
        if self._depth == _DEEPEST_ATTACHMENT:
            raise DocumentError(f"Its attachments are nested more than {self._depth} deep.")
        self._depth += 1
        try:
            return self._attached(data, *parse_media_type(media_type))
        finally:
            self._depth -= 1

    def _attached(self, data: bytes, name: str, charset: str | None) -> Document:
        named = format_named(name)
        try:
            if document := self._binary(data, named):
                return document
        except DocumentError as error:
            # Such a file is often a copy of a note that is there as text too, and must not cost it.
            raise NoText(str(error)) from None
        may_be_text = name in ("", "application/octet-stream", "application/msword")
        is_text = named or name.startswith("text/")
        if not (is_text or may_be_text or binary_kind(data)):
            raise not_read()
        try:
            text = self._decoded(data, charset)
        except NotText:
            if named not in BINARY_FORMATS and (is_text or charset):
                raise
            raise not_read() from None
        return self._document(text, named)
