"""POST /classify-thought-record, and its batch."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel, Field, SkipValidation, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from notecoder.api.batches import BATCH_LIMIT, FailedItem, run_batch
from notecoder.api.errors import POST_PROBLEMS
from notecoder.api.schemas import RequestBody, StrictBody, text_field
from notecoder.api.service import Service
from notecoder.api.strict_route import StrictRoute
from notecoder.runtime.stages import stage
from notecoder.thoughts.classifier import LONGEST_THOUGHT
from notecoder.thoughts.reply import ClassifiedThought

_EXAMPLE = {
    "id": "r-4",
    "text": "She didn't answer, so she must hate me.",
    "situation": "I texted my friend this morning.",
    "emotions": "Anxious 80%, sad 60%",
}


def _column(description: str) -> list[Any]:
    return text_field(LONGEST_THOUGHT, may_be_blank=True, description=description)


ScreenedText = Annotated[str, *_column("Only screened for safety concerns.")]


class ThoughtRequest(RequestBody):
    """Any field may be blank, but not all of them. Each is screened for safety concerns."""

    situation: (
        Annotated[str, *_column("What happened. It can make a bleak thought fair.")] | None
    ) = None
    emotions: ScreenedText | None = None
    evidence_for: ScreenedText | None = None
    evidence_against: ScreenedText | None = None
    alternative_thought: Annotated[str, *_column("A reframe, classified too.")] | None = None
    behavior: ScreenedText | None = None
    # Last, so that its check sees the others.
    text: Annotated[str, *_column("The automatic thought.")] | None = Field(
        None, validate_default=True
    )

    @field_validator("text")
    @classmethod
    def _something_is_written(cls, text: str | None, info: ValidationInfo) -> str | None:
        # A field that is absent here has failed its own check, and is the one to report.
        others = (info.data.get(name, "?") for name in cls.model_fields.keys() - {"id", "text"})
        if not any(written and written.strip() for written in (text, *others)):
            raise PydanticCustomError("blank", "Text is blank")
        return text


class ThoughtBatch(StrictBody):
    items: Annotated[list[SkipValidation[ThoughtRequest]], *BATCH_LIMIT]


class ClassifiedThoughts(BaseModel):
    results: list[ClassifiedThought | FailedItem]


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Thought records"], responses=POST_PROBLEMS, route_class=StrictRoute)

    def classify(record: ThoughtRequest) -> ClassifiedThought:
        classifier = service.models.classifier
        other_fields = record.model_dump(exclude={"id", "text"}, exclude_none=True)
        with stage("thought"):
            found = classifier.classify(record.text or "", other_fields)
        service.metrics.thought_classified(found.thought.distorted)
        return ClassifiedThought.of(found, record.id, classifier.identity)

    @routes.post("/classify-thought-record")
    async def classify_thought_record(
        request: Request, record: Annotated[ThoughtRequest, Body(examples=[_EXAMPLE])]
    ) -> ClassifiedThought:
        """The thinking errors in a thought, and any safety concern in the whole record.

        Neither is a diagnosis or a risk assessment.
        """
        return await service.run(request, lambda: classify(record))

    @routes.post("/classify-thought-record/batch")
    async def classify_thought_records(
        request: Request, batch: Annotated[ThoughtBatch, Body(examples=[{"items": [_EXAMPLE]}])]
    ) -> ClassifiedThoughts:
        """A result for each record, in order. A bad record fails alone."""
        results = await run_batch(service, request, batch.items, ThoughtRequest, classify)
        return ClassifiedThoughts(results=results)

    return routes
