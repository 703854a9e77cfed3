"""POST /classify-thought-record."""

from typing import Annotated

from fastapi import APIRouter, Body

from app.api.errors import problems
from app.api.schemas import RequestBody, text_field
from app.thoughts.classifier import LONGEST_THOUGHT, ThoughtClassifier
from app.thoughts.reply import ClassifiedThought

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


def router(classifier: ThoughtClassifier) -> APIRouter:
    routes = APIRouter(tags=["Thought records"])

    @routes.post("/classify-thought-record", responses=problems(400, 413, 415, 422))
    def classify_thought_record(
        record: Annotated[ThoughtRequest, Body(examples=[_EXAMPLE])],
    ) -> ClassifiedThought:
        """The thinking errors in a thought, and any self-harm wording in the whole record.

        Neither is a diagnosis or a risk assessment.
        """
        other_fields = record.model_dump(exclude={"id", "text"}, exclude_none=True)
        found = classifier.classify(record.text, other_fields)
        return ClassifiedThought.of(found, record.id, classifier.identity)

    return routes
