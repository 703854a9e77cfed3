"""The parts of a DOCX's zip file, unpacked within limits."""

import posixpath
import zlib
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from notecoder.documents.allowance import Allowance
from notecoder.documents.document import DocumentError, NoText
from notecoder.documents.markup import parse_xml
from notecoder.documents.plain import text_of

_ENTRY = b"PK\x01\x02"
_MARKUP_AN_ENTRY = 10
_ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


def damaged() -> DocumentError:
    return DocumentError("It is a Word or zip file that is damaged or cut short. Export it again.")


def _encrypted() -> DocumentError:
    return DocumentError("It is an encrypted Office or zip file. Send one that needs no password.")


def compound_file_refusal(data: bytes) -> DocumentError:
    """Office keeps its old formats, and an encrypted DOCX, in the same kind of file."""
    if "EncryptedPackage".encode("utf_16_le") in data:
        return _encrypted()
    return NoText("It is an old Word (.doc) or Office file, which is not read. Save it as DOCX.")


class Package:
    def __init__(self, data: bytes, allowance: Allowance) -> None:
        self._allowance = allowance
        allowance.spend(_MARKUP_AN_ENTRY * data.count(_ENTRY))  # zipfile lists them all at once.
        try:
            self._zip = ZipFile(BytesIO(data))
        except _ZIP_FAULTS:
            raise damaged() from None
        self._entries = {e.filename.replace("\\", "/").lower(): e for e in self._zip.infolist()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def data(self, name: str) -> bytes:
        entry = self._entries.get(name.lower())
        if entry and entry.flag_bits & 1:
            raise _encrypted()
        # zipfile unpacks the other methods with no limit.
        if not entry or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise damaged()
        self._allowance.spend_unpacked(entry.file_size)
        try:
            with self._zip.open(entry) as part:
                return part.read(entry.file_size + 1)
        except _ZIP_FAULTS:
            raise damaged() from None

    def xml(self, name: str) -> Element:
        return parse_xml(text_of(self.data(name)), self._allowance)

    def related(self, name: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and the name of each part that this one refers to. No link is kept."""
        folder, file = posixpath.split(name)
        if (listing := posixpath.join(folder, "_rels", f"{file}.rels")) not in self:
            return {}
        return {
            link.get("Id", ""): (
                posixpath.basename(link.get("Type", "")),
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in self.xml(listing)
            if link.get("TargetMode") != "External"
        }


def attribute(element: Element | None, name: str = "val") -> str:
    """In any namespace, since strict files have their own."""
    found = () if element is None else element.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), "")


def number(element: Element | None, default: int = 0, name: str = "val") -> int:
    value = attribute(element, name)
    return int(value) if value.isdecimal() and len(value) < 10 else default


def is_on(element: Element | None) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")
