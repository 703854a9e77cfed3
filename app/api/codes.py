"""GET /codes: the label space, to browse and search."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Request
from pydantic import BaseModel, Field

from notecoder.api.errors import problems
from notecoder.api.service import Service
from notecoder.api.strict_route import StrictRoute
from notecoder.code_systems.icd9cm.notation import Kind, kind_of, looks_like_icd10
from notecoder.coding.labels import Group, LabelSpace


class CodeSummary(BaseModel):
    code: str
    kind: Kind
    title: str
    billable: bool
    group: Group | None = Field(description="Null for a heading, which is never assigned.")


class Icd10Equivalents(BaseModel):
    approximate: bool
    alternatives: list[list[str]] = Field(description="Each inner list is codes to use together.")


class CodeDetail(CodeSummary):
    parent: str | None
    children: list[str]
    icd10cm: Icd10Equivalents | None = Field(description="From the GEMs, for billable diagnoses.")


class SearchResults(BaseModel):
    results: list[CodeSummary]


def router(service: Service) -> APIRouter:
    routes = APIRouter(prefix="/codes", tags=["Codes"], route_class=StrictRoute)

    @routes.get("", responses=problems(422, 429, 503))
    async def search_codes(
        request: Request,
        q: Annotated[str, Query(min_length=1, max_length=200, examples=["heart failure"])],
        limit: Annotated[int, Query(ge=1, le=100)] = 20,
    ) -> SearchResults:
        """Billable codes, by words of the title or by the start of a code."""
        found = await service.run(request, lambda: service.models.search.find(q))
        labels = service.models.coder.knowledge.labels
        return SearchResults(results=[_summary(labels, label) for label in found[:limit]])

    @routes.get("/{code}", responses=problems(404, 422, 503))
    async def get_code(code: Annotated[str, Path(examples=["428.23"])]) -> CodeDetail:
        """One code or heading. Write the dot: 401.9 is a diagnosis, and 40.19 a procedure."""
        knowledge = service.models.coder.knowledge
        labels, code = knowledge.labels, code.strip().upper()
        if code not in labels.index:
            hint = "It looks like ICD-10." if looks_like_icd10(code) else "Write its dot and zeros."
            raise HTTPException(404, f"No such ICD-9-CM code. {hint}")
        label, mapped = labels.index[code], knowledge.tables.icd10cm.get(code)
        return CodeDetail(
            **_summary(labels, label).model_dump(),
            parent=next((labels.codes[parent] for parent in labels.parents[label]), None),
            children=[labels.codes[child] for child in labels.children[label]],
            icd10cm=Icd10Equivalents(approximate=mapped[0], alternatives=mapped[1])
            if mapped
            else None,
        )

    return routes


def _summary(labels: LabelSpace, label: int) -> CodeSummary:
    code, billable = labels.codes[label], labels.billable[label]
    return CodeSummary(
        code=code,
        kind=kind_of(code),
        title=labels.titles[label],
        billable=billable,
        group=labels.group(label) if billable else None,
    )
