"""RFC 9457 problem replies. They name the field and the cause, and never repeat the input."""

import re
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from notecoder.api.schemas import TOO_LARGE

MEDIA_TYPE = "application/problem+json"
RETRY_SOON = {"Retry-After": "1"}
CALLER_LEFT = 499  # As in nginx. Only the log and the metrics ever see it.
FAULT = "The service failed. Its log has this reply's X-Request-ID."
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


POST_PROBLEMS = problems(400, 413, 415, 422, 429, 503)


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        _free_the_body(error)
        if error.status_code == CALLER_LEFT:
            return Response(status_code=CALLER_LEFT)
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        _free_the_body(error)
        causes = error.errors()
        if causes[0]["type"] == "json_invalid":
            return problem(400, f"The body is not valid JSON, at character {causes[0]['loc'][-1]}.")
        # A location opens with "body" or "query", which is only worth saying when it stands alone.
        return problem(*explained([c | {"loc": c["loc"][1:] or c["loc"]} for c in causes]))


def _free_the_body(error: Exception) -> None:
    """Its frames hold the body in a cycle, where 10 MB at a time would wait for the collector."""
    if error.__context__:
        error.__context__.__traceback__ = None
    error.__traceback__ = error.__cause__ = error.__context__ = None


def explained(causes: Sequence[Mapping[str, Any]]) -> tuple[int, str]:
    """The status and the detail for pydantic's errors."""
    status = 413 if any(cause["type"] == TOO_LARGE for cause in causes) else 422
    details = (f"{_field(cause['loc'])}: {cause['msg']}." for cause in causes[:_MOST_CAUSES])
    return status, " ".join(details)


def _field(location: Sequence[int | str]) -> str:
    return ".".join(
        str(part) if isinstance(part, int) or _FIELD_NAME.fullmatch(part) else "(a field)"
        for part in location or ["item"]
    )
