"""RFC 9457 problem replies. They name the field and the cause, and never repeat the input."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any, get_args

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from notecoder.api.schemas import REPEATED, TOO_LARGE
from notecoder.coding.coder import DateTooEarly
from notecoder.errors import UserError

MEDIA_TYPE = "application/problem+json"
RETRY_SOON = {"Retry-After": "1"}
CALLER_LEFT = 499  # As in nginx. Only the log and the metrics ever see it.
FAULT = "The service failed. Its log has this reply's X-Request-ID."
_MOST_CAUSES = 10


class NotServed(UserError):
    """The operator has left the code system out."""


# What a request can be refused for, with a 422, once it has met the models.
REFUSALS = (DateTooEarly, NotServed)


class Problem(BaseModel):
    """An error, as in RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return JSONResponse(body.model_dump(), status, headers, MEDIA_TYPE)


def queue_full() -> HTTPException:
    return HTTPException(429, "The queue is full. Try again shortly.", RETRY_SOON)


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, for the OpenAPI schema."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {code: {"description": HTTPStatus(code).phrase, "content": content} for code in statuses}


POST_PROBLEMS = problems(400, 413, 415, 422, 429, 503)


def answer_with_problems(app: FastAPI) -> None:
    schema_of_routes = app.openapi

    # FastAPI names a reply's model only where it has the route's own media type.
    def schema() -> dict[str, Any]:
        whole = schema_of_routes()
        whole["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        return whole

    app.openapi = schema  # type: ignore[method-assign]

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        _free_the_body(error)
        if error.status_code == CALLER_LEFT:
            return Response(status_code=CALLER_LEFT)
        return problem(error.status_code, error.detail, error.headers)

    async def cannot_be_coded(_: Request, error: Exception) -> Response:
        _free_the_body(error)
        return problem(422, str(error))

    for refusal in REFUSALS:
        app.add_exception_handler(refusal, cannot_be_coded)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        _free_the_body(error)
        causes = error.errors()
        if causes[0]["type"] == "json_invalid":
            return problem(400, f"The body is not valid JSON, at character {causes[0]['loc'][-1]}.")
        # A location opens with "body" or "query", which is only worth saying when it stands alone.
        causes = [cause | {"loc": cause["loc"][1:] or cause["loc"]} for cause in causes]
        body = request.scope["route"].body_field
        return problem(*explained(causes, body and body.field_info.annotation))


def _free_the_body(error: Exception) -> None:
    """Its frames hold the body in a cycle, where 10 MB at a time would wait for the collector."""
    if error.__context__:
        error.__context__.__traceback__ = None
    error.__traceback__ = error.__cause__ = error.__context__ = None


def explained(causes: Sequence[Mapping[str, Any]], body_type: Any) -> tuple[int, str]:
    """The status and the detail for pydantic's errors."""
    status = 413 if any(cause["type"] == TOO_LARGE for cause in causes) else 422
    details = list(dict.fromkeys(_detail(cause, body_type) for cause in causes))
    return status, " ".join(details[:_MOST_CAUSES])


def _detail(cause: Mapping[str, Any], body_type: Any) -> str:
    location, message = cause["loc"], cause["msg"]
    if cause["type"] == "extra_forbidden":
        location = location[:-1]  # The field's name is the caller's text.
        message = f"Unknown field. The fields are {', '.join(_fields_at(location, body_type))}"
    elif cause["input"] is REPEATED:
        message = "Given more than once"
    return f"{'.'.join(map(str, location)) or 'body'}: {message}."


def _fields_at(location: Sequence[int | str], annotation: Any) -> list[str]:
    """Looks through lists and `| None` for the model that the location leads to."""
    if not hasattr(annotation, "model_fields"):
        return [name for part in get_args(annotation) for name in _fields_at(location, part)]
    if names := [part for part in location if isinstance(part, str)]:
        return _fields_at(names[1:], annotation.model_fields[names[0]].annotation)
    return list(annotation.model_fields)
