"""GET /codes: the label space, to browse and search."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Request
from pydantic import BaseModel, Field

from notecoder.api.errors import problems
from notecoder.api.service import Service
from notecoder.api.strict_route import StrictRoute
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import Kind
from notecoder.coding.labels.space import Group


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
        knowledge = service.models.coder.knowledge
        return SearchResults(results=[_summary(knowledge, label) for label in found[:limit]])

    @routes.get("/{code}", responses=problems(404, 422, 503))
    async def get_code(code: Annotated[str, Path(examples=["428.23"])]) -> CodeDetail:
        """One code or heading. Write the dot: 401.9 is a diagnosis, and 40.19 a procedure."""
        knowledge = service.models.coder.knowledge
        labels, code = knowledge.labels, code.strip().upper()
        if code not in labels.index:
            system, hint = knowledge.system, "Write its dot and zeros."
            if system.notation.is_foreign(code):
                hint = f"It looks like {system.notation.foreign_title}."
            raise HTTPException(404, f"No such {system.title} code. {hint}")
        label, mapped = labels.index[code], knowledge.tables.icd10cm.get(code)
        return CodeDetail(
            **_summary(knowledge, label).model_dump(),
            parent=next((labels.codes[parent] for parent in labels.parents[label]), None),
            children=[labels.codes[child] for child in labels.children[label]],
            icd10cm=Icd10Equivalents(approximate=mapped[0], alternatives=mapped[1])
            if mapped
            else None,
        )

    return routes


def _summary(knowledge: Knowledge, label: int) -> CodeSummary:
    labels = knowledge.labels
    code, billable = labels.codes[label], labels.billable[label]
    return CodeSummary(
        code=code,
        kind=knowledge.facts.kind(label),
        title=labels.titles[label],
        billable=billable,
        group=labels.group(label) if billable else None,
    )
