"""POST /code-encounter, as JSON or as a FHIR Bundle."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from notecoder.api.errors import POST_PROBLEMS
from notecoder.api.fhir_replies import FHIR_REPLY, fhir_response, wants_fhir
from notecoder.api.raw_bodies import ENCOUNTER_PATH, DocumentRoute, NoteOptions, refusal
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
from notecoder.api.stay_bodies import (
    DocumentBodies,
    StayDates,
    body_over_query,
    read_documents,
    read_notes,
)
from notecoder.api.strict_route import StrictRoute
from notecoder.claims.stay.coding import code_stay
from notecoder.claims.stay.reply import CodedStay
from notecoder.claims.stay.stay import Stay, StayDocument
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
_NOTE = {
    "resourceType": "DocumentReference",
    "content": [{"attachment": {"contentType": "text/plain", "data": "R291dA=="}}],
}
_BUNDLE = {"resourceType": "Bundle", "type": "collection", "entry": [{"resource": _NOTE}]}
_BUNDLE_BODY = {
    "requestBody": {
        "content": {"application/fhir+json": {"schema": {"type": "object"}, "example": _BUNDLE}}
    }
}


class StayOptions(StayDates, NoteOptions):
    pass


class EncounterRequest(RequestBody):
    documents: DocumentBodies
    top_k: TopK = DEFAULT_TOP_K
    setting: Setting | None = Field(None, description="Left out, the documents', or `inpatient`.")
    patient: Patient | None = None
    code_system: CodeSystemName | None = Field(None, description=CODE_SYSTEM_MEANING)
    admitted: Day | None = None
    discharged: Day | None = Field(None, description="It picks the valid codes.")
    date: Day | None = Field(None, description="Another name for `discharged`, which wins over it.")
    discharge_status: DischargeStatus = HOME

    @model_validator(mode="before")
    @classmethod
    def _not_fhir(cls, body: Any) -> Any:
        if isinstance(body, dict) and "resourceType" in body:
            advice = "This is a FHIR resource. Send it as application/fhir+json"
            raise PydanticCustomError("fhir", advice)
        return body


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Coding"], responses=POST_PROBLEMS, route_class=StrictRoute)

    async def code(
        request: Request, read: Callable[[], list[StayDocument]], options: StayOptions
    ) -> CodedStay | Response:
        def job() -> CodedStay | Response:
            coder = service.models.coder_for(options.code_system)
            stay = Stay(
                read(),
                options.setting,
                options.patient,
                options.admitted,
                options.discharged or options.date,
                options.discharge_status,
            )
            coded = code_stay(coder, stay, id=options.id, top_k=options.top_k)
            service.metrics.note_coded(sum(len(each.text) for each in coded.documents), coded)
            if not wants_fhir(request):
                return coded
            read_as = zip(stay.documents, coded.documents, strict=True)
            return fhir_response(coded, [sent.content.header for sent, it in read_as if it.used])

        try:
            return await service.run(request, job)
        except DocumentError as error:
            raise refusal(error) from None

    async def code_bundle(
        request: Request, query: Annotated[StayOptions, Query()]
    ) -> CodedStay | Response:
        data, media_type = await request.body(), request.headers["content-type"]
        return await code(request, lambda: read_notes(data, media_type), query)

    # OpenAPI has one operation for a path, so the JSON route describes both.
    routes.add_api_route(
        ENCOUNTER_PATH,
        code_bundle,
        methods=["POST"],
        response_model=CodedStay,
        include_in_schema=False,
        route_class_override=DocumentRoute,
    )

    @routes.post(ENCOUNTER_PATH, response_model=CodedStay, openapi_extra=_BUNDLE_BODY | FHIR_REPLY)
    async def code_encounter(
        request: Request,
        body: Annotated[EncounterRequest, Body(examples=[_EXAMPLE])],
        query: Annotated[StayOptions, Query()],
    ) -> CodedStay | Response:
        """One claim for all the documents of a stay.

        Send JSON, or a FHIR Bundle of one patient's notes with the options in the query. A field
        of a JSON body wins over the query.
        """
        options = body_over_query(body, query)
        return await code(request, lambda: read_documents(body.documents), options)

    return routes
