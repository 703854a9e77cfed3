"""POST /classify-thought-record, and its batch."""

from typing import Annotated

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel, SkipValidation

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

ScreenedText = Annotated[
    str, *text_field(LONGEST_THOUGHT, may_be_blank=True, description="Screened for self-harm only.")
]


class ThoughtRequest(RequestBody):
    text: Annotated[str, *text_field(LONGEST_THOUGHT, description="The automatic thought.")]
    situation: ScreenedText | None = None
    emotions: ScreenedText | None = None
    evidence_for: ScreenedText | None = None
    evidence_against: ScreenedText | None = None
    alternative_thought: ScreenedText | None = None
    behavior: ScreenedText | None = None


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
            found = classifier.classify(record.text, other_fields)
        service.metrics.thought_classified(found.distorted)
        return ClassifiedThought.of(found, record.id, classifier.identity)

    @routes.post("/classify-thought-record")
    async def classify_thought_record(
        request: Request, record: Annotated[ThoughtRequest, Body(examples=[_EXAMPLE])]
    ) -> ClassifiedThought:
        """The thinking errors in a thought, and any self-harm wording in the whole record.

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
