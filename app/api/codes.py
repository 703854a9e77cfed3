"""/codes: the label space, to browse and search."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Path, Query, Request
from pydantic import BaseModel, Field

from notecoder.api.errors import POST_PROBLEMS, problems
from notecoder.api.schemas import StrictBody
from notecoder.api.service import Service
from notecoder.api.strict_route import StrictRoute
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import Kind
from notecoder.coding.labels.space import Group

_DEFAULT_LIMIT = 20
_WORDS, _CODE = "heart failure", "428.23"

Words = Annotated[
    str, Field(min_length=1, max_length=200, description="Words, or the start of a code.")
]
Limit = Annotated[int, Field(ge=1, le=100)]


class SearchRequest(StrictBody):
    q: Words
    limit: Limit = _DEFAULT_LIMIT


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


def _example(value: str) -> dict[str, Any]:
    """Generated clients read a schema's examples, and Swagger only a parameter's own."""
    return {"examples": [value], "openapi_examples": {value: {"value": value}}}


def router(service: Service) -> APIRouter:
    routes = APIRouter(prefix="/codes", tags=["Codes"], route_class=StrictRoute)

    async def search(request: Request, words: str, limit: int) -> SearchResults:
        found = await service.run(request, lambda: service.models.searches["icd9cm"].find(words))
        knowledge = service.models.coder_for(None).knowledge
        return SearchResults(results=[_summary(knowledge, label) for label in found[:limit]])

    @routes.get("", responses=problems(422, 429, 503))
    async def search_codes(
        request: Request,
        q: Annotated[Words, Query(**_example(_WORDS))],
        limit: Annotated[Limit, Query()] = _DEFAULT_LIMIT,
    ) -> SearchResults:
        """Billable codes, by a clinician's words, words of the title or the start of a code."""
        return await search(request, q, limit)

    @routes.post("/search", responses=POST_PROBLEMS)
    async def search_codes_by_body(
        request: Request, body: Annotated[SearchRequest, Body(examples=[{"q": _WORDS}])]
    ) -> SearchResults:
        """The same search, with no words in the URL for a proxy to log."""
        return await search(request, body.q, body.limit)

    @routes.get("/{code}", responses=problems(404, 422, 503))
    async def get_code(code: Annotated[str, Path(**_example(_CODE))]) -> CodeDetail:
        """One code or heading. Write the dot: 401.9 is a diagnosis, and 40.19 a procedure."""
        knowledge = service.models.coder_for(None).knowledge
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
