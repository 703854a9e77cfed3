"""POST /code-note."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import Field

from app.api.errors import problems
from app.api.schemas import RequestBody, text_field
from app.coding.coder import LONGEST_NOTE, Coder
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


def router(coder: Coder) -> APIRouter:
    routes = APIRouter(tags=["Coding"])

    @routes.post("/code-note", responses=problems(400, 413, 415, 422))
    def code_note(note: Annotated[NoteRequest, Body(examples=[_EXAMPLE])]) -> CodedNote:
        """Ranked ICD-9-CM codes with their evidence, for a coder to review."""
        return coder.code(
            note.text, id=note.id, top_k=note.top_k, setting=note.setting, patient=note.patient
        )

    return routes
