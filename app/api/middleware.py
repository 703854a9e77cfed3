"""What surrounds every request: an id and a record, a deadline, and a check of the body."""

import asyncio
import logging
import re
import time
import uuid

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from notecoder.api.errors import CALLER_LEFT, FAULT, RETRY_SOON, problem
from notecoder.api.metrics import Metrics
from notecoder.api.raw_bodies import NOTE_PATH, is_document
from notecoder.documents.document import LARGEST_DOCUMENT
from notecoder.documents.media import MEDIA_TYPES

LARGEST_BODY = LARGEST_DOCUMENT
_TOO_LARGE = "The body is over 10 MB."
# A caller's own id is logged, so it is taken only in a form that can hold no words.
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_POLLED = frozenset(["/health", "/ready", "/metrics"])
_log = logging.getLogger("notecoder")


def log_fault(scope: Scope, fault: Exception) -> None:
    details = {"event": "fault", "request_id": scope["request_id"]}
    _log.error("A request failed.", exc_info=fault, extra=details)


class RequestRecords:
    """Gives each request an id, a log line and a count, and answers faults with a problem."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 0
        offered = Headers(scope=scope).get("x-request-id", "")
        scope["request_id"] = offered if _UUID.fullmatch(offered) else uuid.uuid4().hex

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers["X-Request-ID"] = scope["request_id"]
                headers["Cache-Control"] = "no-store"  # Replies quote notes.
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except Exception as fault:
            log_fault(scope, fault)
            if not status:
                await problem(500, FAULT)(scope, receive, send_with_id)
        self._record(scope, status, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # The route's template, since the path and the query are the caller's text.
        route = getattr(scope.get("route"), "path", "other")
        self._metrics.replied(route, status, seconds)
        if route not in _POLLED or status != 200:
            details = {
                "event": "request",
                "request_id": scope["request_id"],
                "route": route,
                "status": status,
                "seconds": round(seconds, 4),
            }
            _log.info("Replied.", extra=details)


class Deadlines:
    """The clock runs from the headers to the start of the reply, so it covers slow uploads too."""

    def __init__(self, app: ASGIApp, seconds: float) -> None:
        self._app = app
        self._seconds = seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        deadline = asyncio.timeout(self._seconds)

        async def send_in_time(message: Message) -> None:
            if not deadline.expired():
                deadline.reschedule(None)
            await send(message)

        try:
            async with deadline:
                await self._app(scope, receive, send_in_time)
        except TimeoutError:
            if not deadline.expired():
                raise
            detail = f"The request passed its deadline of {self._seconds:g} seconds."
            await problem(503, detail, RETRY_SOON)(scope, receive, send)


class BodyChecks:
    """Refuses other formats, and stops reading at the limit, whether or not a length was sent."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            await self._app(scope, receive, send)
            return
        received, whole = 0, False

        # Checked as the body is read, so that a wrong path or method is reported first.
        async def checked_receive() -> Message:
            nonlocal received, whole
            if whole:
                return await receive()
            if not received:
                _check_headers(Headers(scope=scope), getattr(scope.get("route"), "path", ""))
            message = await receive()
            if message["type"] == "http.disconnect":
                raise HTTPException(CALLER_LEFT, "The caller left.")
            received += len(message.get("body", b""))
            if received > LARGEST_BODY:
                raise HTTPException(413, _TOO_LARGE)
            whole = not message.get("more_body")
            return message

        await self._app(scope, checked_receive, send)


def _check_headers(headers: Headers, route: str) -> None:
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        if route != NOTE_PATH:
            raise HTTPException(415, "The Content-Type must be application/json.")
        if not is_document(headers):
            types = ", ".join(["application/json", *MEDIA_TYPES])
            raise HTTPException(415, f"The Content-Type must be one of {types}.")
        if headers.get("content-encoding", "identity").lower() != "identity":
            raise HTTPException(415, "No Content-Encoding is read. Send the body uncompressed.")
    if int(headers.get("content-length", 0)) > LARGEST_BODY:
        raise HTTPException(413, _TOO_LARGE)
