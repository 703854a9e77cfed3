"""POST /code-note, and its batch."""

from typing import Annotated

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel, Field, SkipValidation

from app.api.batches import BATCH_LIMIT, FailedItem, run_batch
from app.api.errors import POST_PROBLEMS
from app.api.schemas import RequestBody, StrictBody, text_field
from app.api.service import Service
from app.coding.coder import LONGEST_NOTE
from app.coding.encounter import Setting
from app.coding.reply import CodedNote, Patient

_EXAMPLE = {
    "id": "enc-17",
    "text": "DISCHARGE DIAGNOSES:\n1. Acute on chronic systolic CHF.\n2. Type 2 diabetes.\n"
    "3. Fabry disease.\n\nHOSPITAL COURSE: Diuresed well. No evidence of pneumonia.",
    "setting": "inpatient",
    "patient": {"age": 67, "sex": "female"},
}


class NoteRequest(RequestBody):
    text: Annotated[str, *text_field(LONGEST_NOTE, description="The clinical note.")]
    top_k: int = Field(
        10, ge=1, le=100, description="For each list. Never cuts a recommended code."
    )
    setting: Setting = Field(
        "inpatient", description="`outpatient` codes no uncertain diagnosis and no procedure."
    )
    patient: Patient | None = None


class NoteBatch(StrictBody):
    items: Annotated[list[SkipValidation[NoteRequest]], *BATCH_LIMIT]


class CodedNotes(BaseModel):
    results: list[CodedNote | FailedItem]


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Coding"], responses=POST_PROBLEMS)

    def code(note: NoteRequest) -> CodedNote:
        coded = service.models.coder.code(
            note.text, id=note.id, top_k=note.top_k, setting=note.setting, patient=note.patient
        )
        service.metrics.note_coded(len(note.text), coded)
        return coded

    @routes.post("/code-note")
    async def code_note(
        request: Request, note: Annotated[NoteRequest, Body(examples=[_EXAMPLE])]
    ) -> CodedNote:
        """Ranked ICD-9-CM codes with their evidence, for a coder to review."""
        return await service.run(request, lambda: code(note))

    @routes.post("/code-note/batch")
    async def code_notes(
        request: Request, batch: Annotated[NoteBatch, Body(examples=[{"items": [_EXAMPLE]}])]
    ) -> CodedNotes:
        """A result for each note, in order. A bad note fails alone."""
        return CodedNotes(results=await run_batch(service, request, batch.items, NoteRequest, code))

    return routes
