"""POST /check-codes."""

import datetime
from dataclasses import replace
from typing import Annotated, Any, Self

from fastapi import APIRouter, Body, Query, Request
from pydantic import BeforeValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from notecoder.api.errors import POST_PROBLEMS
from notecoder.api.raw_bodies import ClaimOptions, Identified, refusal
from notecoder.api.schemas import (
    CODE_SYSTEM_MEANING,
    TOO_LARGE,
    CodeSystemName,
    Day,
    DischargeStatus,
    RequestBody,
    text_field,
)
from notecoder.api.service import Service
from notecoder.api.stay_bodies import DocumentBodies, StayDates, body_over_query, read_documents
from notecoder.api.strict_route import StrictRoute
from notecoder.claims.checks.checker import (
    LONGEST_CODE,
    MOST_CODES,
    POA_INDICATORS,
    WrittenClaim,
    check_claim,
)
from notecoder.claims.checks.reply import CheckedClaim
from notecoder.claims.stay.chart import chart_of
from notecoder.claims.stay.coding import work_chart
from notecoder.claims.stay.stay import Stay
from notecoder.coding.claim import HOME
from notecoder.coding.coder import Coder
from notecoder.coding.encounter import DEFAULT_SETTING, Encounter, Setting
from notecoder.coding.reply import Patient
from notecoder.documents.document import LONGEST_NOTE, DocumentError

_EXAMPLE = {
    "code_system": "icd10cm",
    "diagnoses": ["I12.9", "E11.9"],
    "date": "2026-03-01",
    "patient": {"age": 67, "sex": "female"},
}


def _few_codes(codes: Any) -> Any:
    """Before any of them is looked at."""
    if isinstance(codes, list) and len(codes) > MOST_CODES:
        raise PydanticCustomError(TOO_LARGE, f"There are over {MOST_CODES} codes")
    return codes


def _indicators(poa: Any) -> Any:
    """pydantic's own error would name the key, which is the caller's text."""
    for code, indicator in poa.items() if isinstance(poa, dict) else ():
        if not code.isprintable() or len(code) > LONGEST_CODE:
            raise PydanticCustomError("poa", "Each key must be one of the diagnoses")
        if not isinstance(indicator, str) or indicator not in POA_INDICATORS:
            raise PydanticCustomError("poa", f"Give each code one of {', '.join(POA_INDICATORS)}")
    return poa


Codes = Annotated[
    list[Annotated[str, Field(max_length=LONGEST_CODE)]],
    Field(json_schema_extra={"maxItems": MOST_CODES}),
    BeforeValidator(_few_codes),
]
Indicator = Annotated[str, Field(json_schema_extra={"enum": list(POA_INDICATORS)})]


class CheckOptions(StayDates, ClaimOptions, Identified):
    pass


class CheckRequest(RequestBody):
    diagnoses: Codes = Field(description="The principal one first. Case and dots don't matter.")
    procedures: Codes = Field(default_factory=list)
    code_system: CodeSystemName | None = Field(None, description=CODE_SYSTEM_MEANING)
    setting: Setting | None = Field(None, description="Left out, the documents', or `inpatient`.")
    date: Day | None = Field(
        None, description="Of service or discharge. Left out, the documents', or today."
    )
    admitted: Day | None = Field(None, description="It tells which `documents` are of the stay.")
    discharged: Day | None = Field(None, description="Another name for `date`, which it wins over.")
    patient: Patient | None = Field(
        None, description="Left out, the documents' own. What a text suggests is never checked."
    )
    discharge_status: DischargeStatus = HOME
    poa: Annotated[dict[str, Indicator], BeforeValidator(_indicators)] = Field(
        {}, description="Present on admission, by diagnosis. One that is left out counts as `Y`."
    )
    text: Annotated[str, *text_field(LONGEST_NOTE)] | None = Field(
        None, description="The note that the codes should follow from."
    )
    documents: DocumentBodies | None = Field(None, description="A stay's, in place of `text`.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.text is not None and self.documents is not None:
            raise PydanticCustomError("source", "Give text or documents, and not both")
        return self


def _check(coder: Coder, body: CheckRequest, options: CheckOptions) -> CheckedClaim:
    patient, date = options.patient, options.discharged or options.date
    setting, day = options.setting or DEFAULT_SETTING, date or datetime.date.today()
    encounter = Encounter(setting, patient.age, patient.sex, day)
    poa = {code: POA_INDICATORS[indicator] for code, indicator in body.poa.items()}
    claim = WrittenClaim(
        body.diagnoses, body.procedures, encounter, poa, options.discharge_status, options.id
    )
    if not body.documents:
        return check_claim(coder, claim, coder.work(body.text, encounter) if body.text else None)
    stay = Stay(read_documents(body.documents), options.setting, patient, options.admitted, date)
    chart = chart_of(stay)
    # Cancelled documents neither bear a code out nor call for one.
    worked = None if chart.is_cancelled else work_chart(coder, chart)
    checked = check_claim(coder, replace(claim, encounter=chart.encounter), worked)
    checked.warnings += chart.warnings()
    return checked


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Coding"], responses=POST_PROBLEMS, route_class=StrictRoute)

    @routes.post("/check-codes")
    async def check_codes(
        request: Request,
        body: Annotated[CheckRequest, Body(examples=[_EXAMPLE])],
        query: Annotated[CheckOptions, Query()],
    ) -> CheckedClaim:
        """What is wrong with a list of codes, and how Medicare would group it.

        A bad code is a finding, and not a 422. With the text, it also finds codes that are
        unsupported, could be more specific, or were missed.
        """

        def job() -> CheckedClaim:
            options = body_over_query(body, query)
            return _check(service.models.coder_for(options.code_system), body, options)

        try:
            return await service.run(request, job)
        except DocumentError as error:
            raise refusal(error) from None

    return routes
