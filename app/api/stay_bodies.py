"""A stay's documents and its dates, as a request gives them."""

from collections.abc import Sequence
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from notecoder.api.schemas import TOO_LARGE, Day, StrictBody, text_field
from notecoder.claims.stay.stay import (
    LONGEST_STAY,
    MOST_DOCUMENTS,
    DocumentType,
    StayDocument,
    check_size,
)
from notecoder.documents.attachments import from_base64
from notecoder.documents.document import LONGEST_NOTE, Document, DocumentError
from notecoder.documents.formats import read_bundle, read_document
from notecoder.runtime.stages import stage


class StayDates(BaseModel):
    admitted: Day | None = Field(None, description="It wins over the documents'.")
    discharged: Day | None = Field(None, description="Another name for `date`, which it wins over.")


Options = TypeVar("Options", bound=StayDates)


def body_over_query(body: BaseModel, query: Options) -> Options:
    """The query's word counts only for what the body leaves out."""
    given = body.model_dump(
        include={"patient", *type(query).model_fields}, exclude_unset=True, exclude_none=True
    )
    if "date" in given:
        given.setdefault("discharged", given["date"])
    patient = given.pop("patient", {})
    return query.model_copy(update=given | patient)


class DocumentBody(StrictBody):
    """It needs `text`, or `content_type` and `data`."""

    type: DocumentType | None = Field(None, description="Left out, it is told from the title.")
    date: Day | None = Field(None, description="Of writing. Left out, it is the document's own.")
    text: Annotated[str, *text_field(LONGEST_NOTE)] | None = None
    content_type: Annotated[str, Field(max_length=256)] | None = None
    data: str | None = Field(None, description="In base64.")

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        given = (self.text is not None, self.content_type is not None, self.data is not None)
        if given not in ((True, False, False), (False, True, True)):
            raise PydanticCustomError("content", "Give either text, or content_type and data")
        return self

    def read(self) -> StayDocument:
        if self.text is not None:
            return StayDocument(Document(self.text), self.type, self.date)
        content = read_document(from_base64(self.data or ""), self.content_type or "")
        return StayDocument(content, self.type, self.date)


def _within_limits(documents: Any) -> Any:
    """Before any of them is looked at closely."""
    if isinstance(documents, list):
        if len(documents) > MOST_DOCUMENTS:
            raise PydanticCustomError(TOO_LARGE, f"There are over {MOST_DOCUMENTS} documents")
        texts = (each.get("text") for each in documents if isinstance(each, dict))
        if sum(len(text) for text in texts if isinstance(text, str)) > LONGEST_STAY:
            raise PydanticCustomError(TOO_LARGE, f"They are over {LONGEST_STAY:,} characters")
    return documents


DocumentBodies = Annotated[
    list[DocumentBody],
    Field(min_length=1, json_schema_extra={"maxItems": MOST_DOCUMENTS}),
    BeforeValidator(_within_limits),
]


def read_documents(bodies: Sequence[DocumentBody]) -> list[StayDocument]:
    """Raises a DocumentError that says which of them failed."""
    documents, characters = [], 0
    with stage("document"):
        for index, body in enumerate(bodies):
            try:
                documents.append(body.read())
            except DocumentError as error:
                raise type(error)(f"documents.{index}: {error}") from None
            characters += len(documents[-1].content.text)
            check_size(len(documents), characters)
    return documents


def read_notes(bundle: bytes, media_type: str) -> list[StayDocument]:
    documents, characters = [], 0
    with stage("document"):
        for note in read_bundle(bundle, media_type):
            documents.append(StayDocument(note))
            characters += len(note.text)
            check_size(len(documents), characters)
    return documents
