"""One note of an archive, on its way to a worker."""

import datetime
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from notecoder.coding.encounter import Setting
from notecoder.documents.document import Document, NoText
from notecoder.documents.formats import read_document, read_file
from notecoder.errors import UserError


@dataclass(frozen=True, repr=False)
class FhirResource:
    data: bytes


@dataclass(frozen=True, repr=False)
class InStay:
    """What a note's row says of its stay."""

    OF_THE_STAY: ClassVar = ("admitted", "discharged", "discharge_status", "code_system")

    encounter: str
    type: str = ""  # Of the note, as written.
    admitted: datetime.date | None = None
    discharged: datetime.date | None = None
    discharge_status: int | None = None
    code_system: str | None = None


@dataclass(frozen=True, repr=False)  # No repr, so that no log or traceback can quote it.
class Note:
    id: str
    code_system: str
    content: Document | Path | FhirResource | None = None  # None for an error, or a stay.
    error: str | None = None
    setting: Setting | None = None
    top_k: int | None = None
    date: datetime.date | None = None
    has_unread_date: bool = False
    discharge_status: int | None = None
    size: int = 0
    place: str | None = None  # In a table, as errors name it.
    suffix: str = ""  # Of a file.
    digest: bytes = b""  # Of the content, by which --resume knows that it has not changed.
    format_1_digest: bytes = b""  # It left out `patient`, `top_k` and what came from a pipe.
    share_read: float = 0  # Of the whole archive.
    in_stay: InStay | None = None
    is_unreadable: bool = False  # A resource with no text that can be read, such as a scan.
    parts: tuple["Note", ...] = ()  # Of a stay.

    def loaded(self) -> Self:
        """With its file read."""
        if self.parts:
            return replace(self, parts=tuple(part.loaded() for part in self.parts))
        try:
            if isinstance(self.content, FhirResource):
                document = read_document(self.content.data, "application/fhir+json")
                return replace(self, content=document, suffix=".json")
            if isinstance(self.content, Path):
                return replace(self, content=read_file(self.content))
            return self
        except NoText as error:
            return replace(self.failed(error), is_unreadable=True)
        except Exception as error:
            return self.failed(error)

    def failed(self, error: Exception) -> Self:
        """A bug's own message may quote the note, so only its kind is given."""
        cause = f"notecoder failed on it, with {type(error).__name__}. This is a bug."
        return replace(
            self,
            content=None,
            parts=(),
            error=str(error) if isinstance(error, UserError) else cause,
        )
