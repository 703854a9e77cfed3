"""What a run asks of its workers, and what comes back from them."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol, Self

from notecoder.coding.encounter import Setting
from notecoder.documents.document import Document
from notecoder.documents.formats import read_file
from notecoder.errors import UserError
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.graphs import Runtime


@dataclass(frozen=True)
class Model:
    bundle: Bundle
    extra_codes: Path | None
    runtime: Runtime
    device: str

    def identity(self) -> dict[str, str]:
        """The runtime and the device change only the rounding, so they are left out."""
        extra_codes = self.extra_codes.read_bytes() if self.extra_codes else b""
        return {
            "model": self.bundle.manifest.version,
            "--extra-codes": hashlib.sha256(extra_codes).hexdigest(),
        }


@dataclass(frozen=True)
class Options:
    setting: Setting
    top_k: int
    evidence: bool
    as_csv: bool


@dataclass(frozen=True, repr=False)  # No repr, so that no log or traceback can quote it.
class Note:
    id: str
    content: Document | Path | None = None  # None where there is an error.
    error: str | None = None
    setting: Setting | None = None
    size: int = 0
    place: str | None = None  # In a table, as errors name it.
    suffix: str = ""  # Of a file.
    digest: bytes = b""  # Of the content, by which --resume knows that it has not changed.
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


@dataclass
class Coded:
    """The output for some notes, ready to write."""

    rows: bytes = field(default=b"", repr=False)
    failures: int = 0

    def __add__(self, other: "Coded") -> "Coded":
        return Coded(self.rows + other.rows, self.failures + other.failures)


class WorkerDied(Exception):
    pass


class Workers(Protocol):
    def count(self) -> int: ...

    def submit(self, notes: list[Note]) -> Callable[[], Coded]:
        """What it returns waits for the result, and may raise WorkerDied."""
