"""A stay as its caller gives it."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from notecoder.coding.claim import HOME
from notecoder.coding.encounter import Setting
from notecoder.coding.reply import Patient
from notecoder.documents.document import Document, TooLarge

MOST_DOCUMENTS = 200
LONGEST_STAY = 1_000_000

DocumentType = Literal[
    "emergency",
    "history_and_physical",
    "progress",
    "consult",
    "operative",
    "discharge_summary",
    "imaging",
    "pathology",
    "other",
]


@dataclass(frozen=True)
class StayDocument:
    """A type or a date that is left out is told from the document itself."""

    content: Document
    type: DocumentType | None = None
    date: datetime.date | None = None  # Of writing.


@dataclass(frozen=True)
class Stay:
    """Each fact wins over the documents' own."""

    documents: Sequence[StayDocument]
    setting: Setting | None = None
    patient: Patient = field(default_factory=Patient)
    admitted: datetime.date | None = None
    discharged: datetime.date | None = None
    discharge_status: int = HOME


def check_size(documents: int, characters: int) -> None:
    if documents > MOST_DOCUMENTS:
        raise TooLarge(f"The stay has over {MOST_DOCUMENTS} documents.")
    if characters > LONGEST_STAY:
        raise TooLarge(f"The stay is over {LONGEST_STAY:,} characters.")
