"""POST /code-note, as JSON or as a document, and its batch."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, Field, SkipValidation, model_validator
from pydantic_core import PydanticCustomError, to_json

from notecoder.api.batches import BATCH_LIMIT, FailedItem, run_batch
from notecoder.api.errors import POST_PROBLEMS
from notecoder.api.fhir_replies import FHIR_REPLY, fhir_response, wants_fhir
from notecoder.api.raw_bodies import (
    DOCUMENT_BODIES,
    NOTE_PATH,
    CodingOptions,
    DocumentRoute,
    NoteOptions,
    refusal,
)
from notecoder.api.schemas import (
    CODE_SYSTEM_MEANING,
    DEFAULT_TOP_K,
    CodeSystemName,
    Day,
    DischargeStatus,
    RequestBody,
    StrictBody,
    TopK,
    text_field,
)
from notecoder.api.service import Service
from notecoder.api.strict_route import StrictRoute
from notecoder.coding.claim import HOME
from notecoder.coding.document import code_document
from notecoder.coding.encounter import Setting
from notecoder.coding.reply import CodedDocument, CodedNote, Patient
from notecoder.documents.document import LONGEST_NOTE, DocumentError
from notecoder.documents.formats import read_document
from notecoder.runtime.stages import stage

_EXAMPLE = {
    "id": "enc-17",
    "text": "DISCHARGE DIAGNOSES:\n1. Acute on chronic systolic CHF.\n2. Type 2 diabetes.\n"
    "3. Fabry disease.\n\nHOSPITAL COURSE: Diuresed well. No evidence of pneumonia.",
    "setting": "inpatient",
    "patient": {"age": 67, "sex": "female"},
}


class NoteRequest(RequestBody):
    text: Annotated[str, *text_field(LONGEST_NOTE, description="The clinical note.")]
    top_k: TopK = DEFAULT_TOP_K
    setting: Setting = Field(
        "inpatient", description="`outpatient` codes no uncertain diagnosis and no procedure."
    )
    patient: Patient | None = None
    code_system: CodeSystemName | None = Field(None, description=CODE_SYSTEM_MEANING)
    date: Day | None = Field(
        None, description="Of service or discharge, which picks the valid codes. Left out, today."
    )
    discharge_status: DischargeStatus = HOME

    @model_validator(mode="before")
    @classmethod
    def _not_fhir(cls, body: Any) -> Any:
        if isinstance(body, dict) and "resourceType" in body:
            advice = "This is a FHIR resource. Send it by itself, as application/fhir+json"
            raise PydanticCustomError("fhir", advice)
        return body

    def completed_from(self, query: CodingOptions) -> "NoteRequest":
        """With the query's word for what the body leaves out."""
        given = self.patient.model_dump(exclude_unset=True) if self.patient else {}
        options = query.model_dump(
            exclude={"age", "sex", *self.model_fields_set}, exclude_none=True
        )
        options["code_system"] = self.code_system or query.code_system
        options["date"] = self.date or query.date
        return self.model_copy(update=options | {"patient": query.patient.model_copy(update=given)})


class NoteBatch(StrictBody):
    items: Annotated[list[SkipValidation[NoteRequest]], *BATCH_LIMIT]


class CodedNotes(BaseModel):
    results: list[CodedNote | FailedItem]


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Coding"], responses=POST_PROBLEMS, route_class=StrictRoute)

    def code(note: NoteRequest) -> CodedNote:
        coded = service.models.coder_for(note.code_system).code(
            note.text,
            id=note.id,
            top_k=note.top_k,
            setting=note.setting,
            patient=note.patient,
            date=note.date,
            discharge_status=note.discharge_status,
        )
        service.metrics.note_coded(len(note.text), coded)
        return coded

    def read_and_code(
        data: bytes, request: Request, query: NoteOptions
    ) -> CodedDocument | Response:
        with stage("document"):
            document = read_document(data, request.headers["content-type"])
        coded = code_document(
            service.models.coder_for(query.code_system),
            document,
            id=query.id,
            top_k=query.top_k,
            setting=query.setting,
            patient=query.patient,
            date=query.date,
            discharge_status=query.discharge_status,
        )
        service.metrics.note_coded(len(document.text), coded)
        return fhir_response(coded, [document.header]) if wants_fhir(request) else coded

    async def code_raw_body(
        request: Request, query: Annotated[NoteOptions, Query()]
    ) -> CodedDocument | Response:
        data = await request.body()
        try:
            return await service.run(request, lambda: read_and_code(data, request, query))
        except DocumentError as error:
            raise refusal(error) from None

    # OpenAPI has one operation for a path, so the JSON route describes both.
    routes.add_api_route(
        NOTE_PATH,
        code_raw_body,
        methods=["POST"],
        response_model=CodedDocument,
        include_in_schema=False,
        route_class_override=DocumentRoute,
    )

    @routes.post(
        NOTE_PATH,
        response_model=CodedNote | CodedDocument,
        openapi_extra=DOCUMENT_BODIES | FHIR_REPLY,
    )
    async def code_note(
        request: Request,
        note: Annotated[NoteRequest, Body(examples=[_EXAMPLE])],
        query: Annotated[NoteOptions, Query()],
    ) -> CodedNote | Response:
        """Ranked ICD-9 or ICD-10 codes with their evidence, for a coder to review.

        Send JSON, or a document as it is, with the options in the query. The reply to a document
        also has its `text`. A field of a JSON body wins over the query. With
        `Accept: application/fhir+json`, the reply is a FHIR Bundle of the recommended codes.
        """
        coded = await service.run(request, lambda: code(note.completed_from(query)))
        return fhir_response(coded) if wants_fhir(request) else coded

    @routes.post("/code-note/batch", response_model=CodedNotes)
    async def code_notes(
        request: Request,
        batch: Annotated[NoteBatch, Body(examples=[{"items": [_EXAMPLE]}])],
        query: Annotated[CodingOptions, Query()],
    ) -> Response:
        """A result for each note, in order. A bad note fails alone.

        The query gives the options that an item leaves out.
        """

        # Each job writes its own JSON. As objects, 64 full replies are ten times the size, and
        # writing them all at once would stall the event loop.
        def coded_json(note: NoteRequest) -> bytes:
            return to_json(code(note.completed_from(query)))

        results = await run_batch(service, request, batch.items, NoteRequest, coded_json)
        listed = b",".join(each if isinstance(each, bytes) else to_json(each) for each in results)
        return Response(b'{"results":[%b]}' % listed, media_type="application/json")

    return routes
