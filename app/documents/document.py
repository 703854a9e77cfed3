"""A note read out of a document, and the ways in which reading one can fail."""

from dataclasses import dataclass
from typing import Literal

from app.errors import UserError

LARGEST_DOCUMENT = 10_000_000
LONGEST_NOTE = 200_000
DEEPEST_NESTING = 200

Sex = Literal["female", "male", "unknown"]
Caveat = Literal[
    "draft_document",
    "entered_in_error",
    "superseded_document",
    "unread_attachment",
    "struck_text",
    "format_mismatch",
]
CAVEATS: dict[Caveat, str] = {
    "draft_document": "The document is a draft, and may change before it is signed.",
    "entered_in_error": "The document is marked as cancelled or entered in error.",
    "superseded_document": "The document is marked as replaced by a later one.",
    "unread_attachment": "A part of the document is a link or is not text, and was not read.",
    "struck_text": "Text that is struck out or marked as deleted was not read.",
    "format_mismatch": "The content is not the format that its name or type says, "
    "and was read as what it is.",
}


@dataclass(frozen=True)
class Document:
    """`age` is in years, at the time of the encounter."""

    text: str
    age: float | None = None
    sex: Sex = "unknown"
    caveats: frozenset[Caveat] = frozenset()


class DocumentError(UserError):
    """It gives no note to code."""


class UnsupportedFormat(DocumentError):
    pass


class TooLarge(DocumentError):
    pass


class NoText(DocumentError):
    """A part that a document can do without, if another part holds its note."""


def check_length(characters: int) -> None:
    if characters > LONGEST_NOTE:
        raise TooLarge(f"The note is over {LONGEST_NOTE:,} characters.")


def too_deep() -> DocumentError:
    return DocumentError(f"It is nested more than {DEEPEST_NESTING} levels deep.")
