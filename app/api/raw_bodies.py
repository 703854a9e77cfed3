"""What /code-note needs to take a document as its body: a route, a query and a description."""

from fastapi import HTTPException
from pydantic import BaseModel, Field
from starlette.datastructures import Headers
from starlette.routing import Match
from starlette.types import Scope

from notecoder.api.schemas import (
    CODE_SYSTEM_MEANING,
    DEFAULT_TOP_K,
    CodeSystemName,
    Day,
    DischargeStatus,
    Id,
    TopK,
)
from notecoder.api.strict_route import StrictRoute
from notecoder.coding.claim import HOME
from notecoder.coding.encounter import Setting, Sex
from notecoder.coding.reply import Age, Patient
from notecoder.documents.document import DocumentError, TooLarge, UnsupportedFormat
from notecoder.documents.media import MEDIA_TYPES, Format, format_named, parse_media_type

NOTE_PATH, ENCOUNTER_PATH = "/code-note", "/code-encounter"
_EXAMPLES: dict[Format, object] = {
    "text": "DIAGNOSES:\nGout",
    "html": "<h2>Diagnoses</h2><p>Gout</p>",
    "rtf": r"{\rtf1\ansi Diagnoses:\par Gout}",
    "fhir": {"resourceType": "Binary", "contentType": "text/plain", "data": "R291dA=="},
    "ccda": "<section><title>Diagnoses</title><text>Gout</text></section>",
    "hl7": "MSH|^~\\&|||||||MDM^T02|1|P|2.5\nOBX|1|TX|||Gout",
}
_SCHEMAS: dict[Format, object] = {
    "fhir": {"type": "object"},
    # Swagger sends an XML example as it is only for an object with a named root.
    "ccda": {"type": "object", "xml": {"name": "ClinicalDocument"}},
}
DOCUMENT_BODIES = {
    "requestBody": {
        "content": {
            name: {
                "schema": _SCHEMAS.get(format, {"type": "string"}),
                "example": _EXAMPLES[format],
            }
            if format in _EXAMPLES
            else {"schema": {"type": "string", "format": "binary"}}
            for name, format in MEDIA_TYPES.items()
        }
    }
}


class _Listed(BaseModel):
    top_k: TopK = DEFAULT_TOP_K


class ClaimOptions(BaseModel):
    setting: Setting | None = Field(
        None, description="It wins over a document's. With neither, it is `inpatient`."
    )
    age: Age | None = Field(None, description="In years. It wins over a document's.")
    sex: Sex = Field("unknown", description="Unless `unknown`, it wins over a document's.")
    code_system: CodeSystemName | None = Field(None, description=CODE_SYSTEM_MEANING)
    date: Day | None = Field(
        None, description="Of service or discharge. It wins over a document's. With neither, today."
    )
    discharge_status: DischargeStatus = HOME

    @property
    def patient(self) -> Patient:
        return Patient(age=self.age, sex=self.sex)


class CodingOptions(ClaimOptions, _Listed):
    pass


class Identified(BaseModel):
    id: Id | None = Field(None, description="Echoed.")


class NoteOptions(CodingOptions, Identified):
    """A batch takes all but `id`, since one id for many notes would mix up their results."""


class DocumentRoute(StrictRoute):
    """Matches by Content-Type too, so that FastAPI never parses FHIR on the event loop."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, found = super().matches(scope)
        if match == Match.FULL and is_document(Headers(scope=scope)):
            return match, found
        return Match.NONE, {}


def is_document(headers: Headers) -> bool:
    return format_sent(headers) is not None


def format_sent(headers: Headers) -> Format | None:
    return format_named(parse_media_type(headers.get("content-type", ""))[0])


def refusal(error: DocumentError) -> HTTPException:
    status = {TooLarge: 413, UnsupportedFormat: 415}.get(type(error), 422)
    return HTTPException(status, str(error))
