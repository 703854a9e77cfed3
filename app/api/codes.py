"""/codes: each code system's label space, to browse and search."""

import asyncio
import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Path, Query, Request
from pydantic import BaseModel, Field

from notecoder.api.code_details import (
    CodeDetail,
    CodeSummary,
    detail_of,
    is_in_use,
    lifetime_of,
    summary_of,
)
from notecoder.api.equivalents import equivalents_of
from notecoder.api.errors import POST_PROBLEMS, problems
from notecoder.api.relatives import Relatives, relatives_of
from notecoder.api.schemas import CODE_SYSTEM_MEANING, CodeSystemName, Day, StrictBody
from notecoder.api.service import Models, Service
from notecoder.api.strict_route import StrictRoute
from notecoder.code_systems.registry import CODE_SYSTEMS
from notecoder.coding.coder import check_date
from notecoder.coding.knowledge import Knowledge

_DEFAULT_LIMIT = 20
_MOST_STAND_INS = 10
_WORDS, _CODE = "heart failure", "428.23"
_DATE_MEANING = "Only codes that are valid on this day are given. Left out, today."

Words = Annotated[
    str, Field(min_length=1, max_length=200, description="Words, or the start of a code.")
]
Limit = Annotated[int, Field(ge=1, le=100)]
SystemQuery = Annotated[CodeSystemName | None, Query(description=CODE_SYSTEM_MEANING)]
DateQuery = Annotated[Day | None, Query(description=_DATE_MEANING)]


class SearchRequest(StrictBody):
    q: Words
    limit: Limit = _DEFAULT_LIMIT
    code_system: CodeSystemName | None = Field(None, description=CODE_SYSTEM_MEANING)
    date: Day | None = Field(None, description=_DATE_MEANING)


class SearchResults(BaseModel):
    results: list[CodeSummary]
    code_system: str
    date: datetime.date


def _example(value: str) -> dict[str, Any]:
    """Generated clients read a schema's examples, and Swagger only a parameter's own."""
    return {"examples": [value], "openapi_examples": {value: {"value": value}}}


def router(service: Service) -> APIRouter:
    routes = APIRouter(prefix="/codes", tags=["Codes"], route_class=StrictRoute)

    def chosen(
        code_system: str | None, date: datetime.date | None
    ) -> tuple[Knowledge, datetime.date]:
        knowledge = service.models.coder_for(code_system).knowledge
        check_date(knowledge, day := date or datetime.date.today())
        return knowledge, day

    async def search(
        request: Request, words: str, limit: int, knowledge: Knowledge, day: datetime.date
    ) -> SearchResults:
        name = knowledge.system.name
        found = await service.run(
            request, lambda: service.models.searches[name].find(words, day, limit)
        )
        results = [summary_of(knowledge, label, day) for label in found]
        return SearchResults(results=results, code_system=name, date=day)

    @routes.get("", responses=problems(422, 429, 503))
    async def search_codes(
        request: Request,
        q: Annotated[Words, Query(**_example(_WORDS))],
        limit: Annotated[Limit, Query()] = _DEFAULT_LIMIT,
        code_system: SystemQuery = None,
        date: DateQuery = None,
    ) -> SearchResults:
        """Billable codes, by a clinician's words, words of the title or the start of a code."""
        return await search(request, q, limit, *chosen(code_system, date))

    @routes.post("/search", responses=POST_PROBLEMS)
    async def search_codes_by_body(
        request: Request, body: Annotated[SearchRequest, Body(examples=[{"q": _WORDS}])]
    ) -> SearchResults:
        """The same search, with no words in the URL for a proxy to log."""
        return await search(request, body.q, body.limit, *chosen(body.code_system, body.date))

    @routes.get("/{code}", responses=problems(404, 422, 503))
    async def get_code(
        code: Annotated[str, Path(**_example(_CODE))],
        code_system: SystemQuery = None,
        date: DateQuery = None,
    ) -> CodeDetail:
        """One code or heading. Write the dot: 401.9 is a diagnosis, and 40.19 a procedure."""
        # It may read a bundle. It stays out of the queue, so that no note can delay a look-up.
        return await asyncio.to_thread(
            _looked_up, service.models, code.strip().upper(), *chosen(code_system, date)
        )

    @routes.get("/{code}/relatives", responses=problems(404, 422, 503))
    async def get_relatives(
        code: Annotated[str, Path(**_example(_CODE))],
        code_system: SystemQuery = None,
        date: DateQuery = None,
    ) -> Relatives:
        """What it could be swapped for: another side, encounter or stage, or a related code."""
        return await asyncio.to_thread(
            _related, service.models, code.strip().upper(), *chosen(code_system, date)
        )

    return routes


def _check_known(models: Models, code: str, knowledge: Knowledge) -> None:
    if code not in knowledge.labels.index:
        hint = _hint(models, code, knowledge)
        raise HTTPException(404, f"No such {knowledge.system.title} code. {hint}")


def _related(models: Models, code: str, knowledge: Knowledge, day: datetime.date) -> Relatives:
    """Of a code that is not valid on the day too, since that is one that needs swapping."""
    _check_known(models, code, knowledge)
    return relatives_of(knowledge, code, day)


def _looked_up(models: Models, code: str, knowledge: Knowledge, day: datetime.date) -> CodeDetail:
    labels = knowledge.labels
    _check_known(models, code, knowledge)
    if not is_in_use(labels, labels.index[code], day):
        raise HTTPException(404, _not_valid(knowledge, code, day))
    mapped = {}
    if labels.is_valid(code, day):
        mapped = equivalents_of(knowledge, code, day, models.coders)
    return detail_of(knowledge, labels.index[code], day, mapped)


def _hint(models: Models, code: str, knowledge: Knowledge) -> str:
    notation = knowledge.system.notation
    for name in CODE_SYSTEMS.keys() - {knowledge.system.name}:
        other = models.coders.get(name)
        if notation.is_foreign(code) or (other and code in other.knowledge.labels.index):
            return f"It looks like {notation.foreign_title}. Ask with code_system={name}."
    return "Write its dot and zeros."


def _not_valid(knowledge: Knowledge, code: str, day: datetime.date) -> str:
    labels, detail = (
        knowledge.labels,
        f"This {knowledge.system.title} code is not valid on that date.",
    )
    if labels.is_billable(code):
        first, last = lifetime_of(labels, code)
        detail += f" It is valid from {first}{f' to {last}' if last else ''}."
    if forms := labels.valid_forms(code, day):
        detail += f" In its place: {', '.join(forms[:_MOST_STAND_INS])}."
    return detail
