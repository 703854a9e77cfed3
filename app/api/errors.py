"""RFC 9457 problem replies. They name the field and the cause, and never repeat the input."""

import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from app.api.schemas import TOO_LARGE

MEDIA_TYPE = "application/problem+json"
_MOST_CAUSES = 10
# The name of an unknown field is the caller's text, so only what looks like a name is repeated.
_FIELD_NAME = re.compile(r"[a-z][A-Za-z_]{0,30}")


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return JSONResponse(body.model_dump(), status, headers, MEDIA_TYPE)


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, for the OpenAPI schema."""
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {code: {"description": HTTPStatus(code).phrase, "content": content} for code in statuses}


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> JSONResponse:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        causes = error.errors()
        if causes[0]["type"] == "json_invalid":
            return problem(400, f"The body is not valid JSON, at character {causes[0]['loc'][-1]}.")
        status = 413 if any(cause["type"] == TOO_LARGE for cause in causes) else 422
        details = (f"{_field(cause['loc'])}: {cause['msg']}." for cause in causes[:_MOST_CAUSES])
        return problem(status, " ".join(details))


def _field(location: tuple[int | str, ...]) -> str:
    parts = location[1:] or location
    return ".".join(
        str(part) if isinstance(part, int) or _FIELD_NAME.fullmatch(part) else "(a field)"
        for part in parts
    )
