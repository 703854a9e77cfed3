"""A note read out of a document, and the ways in which reading one can fail."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from notecoder.documents.header import Header
from notecoder.errors import UserError
from notecoder.runtime.interruption import stopping_point

LARGEST_DOCUMENT = 10_000_000
LONGEST_NOTE = 200_000
DEEPEST_NESTING = 200
MOST_ATTACHMENTS = 100
_WORD = re.compile(r"\w+")
_ITEM_NUMBER = re.compile(r"^[ \t]*+\d{1,2}[.)]\s", re.MULTILINE)

Sex = Literal["female", "male", "unknown"]
Setting = Literal["inpatient", "outpatient"]
Caveat = Literal[
    "draft_document",
    "entered_in_error",
    "superseded_document",
    "unread_attachment",
    "omitted_text",
    "joined_parts",
    "format_mismatch",
    "unread_pages",
    "recognized_text",
    "damaged_document",
]
CAVEATS: dict[Caveat, str] = {
    "draft_document": "The document is a draft, and may change before it is signed.",
    "entered_in_error": "The document is marked as cancelled or entered in error, "
    "so no code is recommended.",
    "superseded_document": "The document is marked as replaced by a later one.",
    "unread_attachment": "An attachment was not read: it is a link, is not text, "
    "or is another version of the note.",
    "omitted_text": "Text that is hidden, struck out, deleted or cancelled was not read.",
    "joined_parts": "The document holds several reports or attachments, which were read as one.",
    "format_mismatch": "The content is not in the format that its name or type says, "
    "and was read as what it is.",
    "unread_pages": "A page, or much of one, is a scan or a picture, and was not read.",
    "recognized_text": "The text of a scan was recognized by a machine, and may hold mistakes.",
    "damaged_document": "Part of the file is damaged, so some of its text may be missing.",
}


@dataclass(frozen=True)
class Document:
    """`age` is in years, at the time of the encounter."""

    text: str
    age: float | None = None
    sex: Sex = "unknown"
    caveats: frozenset[Caveat] = frozenset()
    setting: Setting | None = None
    date: datetime.date | None = None  # Of discharge or service.
    is_laid_out: bool = False  # A PDF or a DOCX, which adds headers and the like to its note.
    header: Header = field(default=Header(), compare=False, repr=False)

    @property
    def is_cancelled(self) -> bool:
        return "entered_in_error" in self.caveats

    def noting(self, *caveats: Caveat | None) -> "Document":
        return replace(self, caveats=self.caveats.union(filter(None, caveats)))

    def about(
        self, age: float | None, sex: Sex, setting: Setting | None, date: datetime.date | None
    ) -> "Document":
        """With its envelope's word for what it does not say itself."""
        age = age if self.age is None else self.age
        sex = sex if self.sex == "unknown" else self.sex
        return replace(
            self, age=age, sex=sex, setting=self.setting or setting, date=self.date or date
        )

    def under(self, header: Header) -> "Document":
        return replace(self, header=self.header.within(header))

    @cached_property
    def wording(self) -> tuple[str, ...]:
        """What renditions of one note share, though their list marks and layout differ."""
        check_length(len(self.text))
        stopping_point()
        return tuple(_WORD.findall(_ITEM_NUMBER.sub("", self.text).casefold()))


class DocumentError(UserError):
    """It gives no note to code."""


class UnsupportedFormat(DocumentError):
    pass


class TooLarge(DocumentError):
    pass


class NoText(DocumentError):
    """A part that a document can do without, if another part holds its note."""


def joined(parts: Iterable[Document]) -> Document:
    """The parts of one document as one note. A part that only repeats another is left out."""
    whole, *rest = parts
    seen = {whole.wording} if rest else set()
    for part in rest:
        whole = whole.about(part.age, part.sex, part.setting, part.date).noting(*part.caveats)
        if (wording := part.wording) not in seen:
            seen.add(wording)
            check_length(len(whole.text) + len(part.text))
            whole = replace(whole, text=f"{whole.text}\n\n{part.text}").noting("joined_parts")
    return whole


def still_standing(parts: list[Document]) -> list[Document]:
    """A cancelled part is left out. Only when all are cancelled is their document."""
    standing = [part for part in parts if not part.is_cancelled]
    if len(standing) in (0, len(parts)):
        return parts
    return [part.noting("omitted_text") for part in standing]


def several(things: str) -> DocumentError:
    return DocumentError(f"It holds several {things}. Send one note at a time.")


def check_length(characters: int) -> None:
    if characters > LONGEST_NOTE:
        raise TooLarge(f"The note is over {LONGEST_NOTE:,} characters.")


def on_one_line(text: str) -> str:
    """With single spaces. Millions of words are refused before they are all split apart."""
    words = text.split(maxsplit=LONGEST_NOTE)
    check_length(len(words))
    return " ".join(words)


def check_attachments(count: int) -> None:
    if count > MOST_ATTACHMENTS:
        raise TooLarge(f"It has over {MOST_ATTACHMENTS} attachments or reports.")


def check_depth(depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise DocumentError(f"It is nested more than {DEEPEST_NESTING} levels deep.")
