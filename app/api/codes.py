"""GET /codes: the label space, to browse and search."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import BaseModel, Field

from app.api.errors import problems
from app.codes.icd9 import Kind, kind_of, looks_like_icd10
from app.codes.labels import Group
from app.codes.search import CodeSearch
from app.coding.knowledge import Knowledge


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


def router(knowledge: Knowledge) -> APIRouter:
    routes = APIRouter(prefix="/codes", tags=["Codes"])
    labels = knowledge.labels
    search = CodeSearch(labels, knowledge.reader.notes.phrase_words)

    def summary(label: int) -> CodeSummary:
        code, billable = labels.codes[label], labels.billable[label]
        group = labels.group(label) if billable else None
        return CodeSummary(
            code=code,
            kind=kind_of(code),
            title=labels.titles[label],
            billable=billable,
            group=group,
        )

    @routes.get("", responses=problems(422))
    def search_codes(
        q: Annotated[str, Query(min_length=1, max_length=200, examples=["heart failure"])],
        limit: Annotated[int, Query(ge=1, le=100)] = 20,
    ) -> SearchResults:
        """Billable codes, by words of the title or by the start of a code."""
        return SearchResults(results=[summary(label) for label in search.find(q)[:limit]])

    @routes.get("/{code}", responses=problems(404, 422))
    def get_code(code: Annotated[str, Path(examples=["428.23"])]) -> CodeDetail:
        """One code or heading. Write the dot: 401.9 is a diagnosis, and 40.19 a procedure."""
        code = code.strip().upper()
        if code not in labels.index:
            hint = "It looks like ICD-10." if looks_like_icd10(code) else "Write its dot and zeros."
            raise HTTPException(404, f"No such ICD-9-CM code. {hint}")
        label, mapped = labels.index[code], knowledge.tables.icd10cm.get(code)
        return CodeDetail(
            **summary(label).model_dump(),
            parent=next((labels.codes[parent] for parent in labels.parents[label]), None),
            children=[labels.codes[child] for child in labels.children[label]],
            icd10cm=Icd10Equivalents(approximate=mapped[0], alternatives=mapped[1])
            if mapped
            else None,
        )

    return routes
