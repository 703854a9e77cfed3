"""One note of an archive, on its way to a worker."""

import datetime
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from notecoder.coding.encounter import Setting
from notecoder.documents.document import Document
from notecoder.documents.formats import read_file
from notecoder.errors import UserError


@dataclass(frozen=True, repr=False)  # No repr, so that no log or traceback can quote it.
class Note:
    id: str
    code_system: str
    content: Document | Path | None = None  # None where there is an error.
    error: str | None = None
    setting: Setting | None = None
    top_k: int | None = None
    date: datetime.date | None = None
    has_unread_date: bool = False
    size: int = 0
    place: str | None = None  # In a table, as errors name it.
    suffix: str = ""  # Of a file.
    digest: bytes = b""  # Of the content, by which --resume knows that it has not changed.
    format_1_digest: bytes = b""  # It left out `patient`, `top_k` and what came from a pipe.
    share_read: float = 0  # Of the whole archive.

    def loaded(self) -> Self:
        """With its file read."""
        if not isinstance(self.content, Path):
            return self
        try:
            return replace(self, content=read_file(self.content))
        except Exception as error:
            return self.failed(error)

    def failed(self, error: Exception) -> Self:
        """A bug's own message may quote the note, so only its kind is given."""
        cause = f"notecoder failed on it, with {type(error).__name__}. This is a bug."
        return replace(
            self, content=None, error=str(error) if isinstance(error, UserError) else cause
        )
