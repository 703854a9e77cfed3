"""POST /code-encounter."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Request
from pydantic import Field

from notecoder.api.errors import POST_PROBLEMS
from notecoder.api.raw_bodies import NoteOptions, refusal
from notecoder.api.schemas import (
    CODE_SYSTEM_MEANING,
    DEFAULT_TOP_K,
    CodeSystemName,
    Day,
    DischargeStatus,
    RequestBody,
    TopK,
)
from notecoder.api.service import Service
from notecoder.api.stay_bodies import DocumentBodies, read_documents
from notecoder.api.strict_route import StrictRoute
from notecoder.claims.stay.coding import code_stay
from notecoder.claims.stay.reply import CodedStay
from notecoder.claims.stay.stay import Stay
from notecoder.coding.claim import HOME
from notecoder.coding.encounter import Setting
from notecoder.coding.reply import Patient
from notecoder.documents.document import DocumentError

_EXAMPLE = {
    "id": "enc-17",
    "patient": {"age": 67, "sex": "female"},
    "admitted": "2026-03-01",
    "discharged": "2026-03-05",
    "documents": [
        {
            "type": "history_and_physical",
            "date": "2026-03-01",
            "text": "ASSESSMENT:\n1. Dyspnea, possible pneumonia.\n2. Hypertension.",
        },
        {
            "type": "discharge_summary",
            "date": "2026-03-05",
            "text": "DISCHARGE DIAGNOSES:\n1. Acute on chronic systolic CHF.\n2. Hypokalemia.\n\n"
            "HOSPITAL COURSE: Pneumonia was ruled out. She developed hypokalemia on day 3.",
        },
    ],
}


class EncounterRequest(RequestBody):
    documents: DocumentBodies
    top_k: TopK = DEFAULT_TOP_K
    setting: Setting | None = Field(None, description="Left out, the documents', or `inpatient`.")
    patient: Patient | None = None
    code_system: CodeSystemName | None = Field(None, description=CODE_SYSTEM_MEANING)
    admitted: Day | None = None
    discharged: Day | None = Field(None, description="It picks the valid codes.")
    discharge_status: DischargeStatus = HOME


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Coding"], responses=POST_PROBLEMS, route_class=StrictRoute)

    def code(body: EncounterRequest, query: NoteOptions) -> CodedStay:
        coder = service.models.coder_for(body.code_system or query.code_system)
        stay = Stay(
            read_documents(body.documents),
            body.setting or query.setting,
            body.patient or query.patient,
            body.admitted,
            body.discharged or query.date,
            body.discharge_status,
        )
        return code_stay(coder, stay, id=body.id, top_k=body.top_k)

    @routes.post("/code-encounter")
    async def code_encounter(
        request: Request,
        body: Annotated[EncounterRequest, Body(examples=[_EXAMPLE])],
        query: Annotated[NoteOptions, Query()],
    ) -> CodedStay:
        """One claim for all the documents of a stay."""
        try:
            return await service.run(request, lambda: code(body, query))
        except DocumentError as error:
            raise refusal(error) from None

    return routes
