"""What surrounds every request: an id, a record and a deadline."""

import asyncio
import logging
import re
import time
import uuid

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from notecoder.api.errors import FAULT, RETRY_SOON, problem
from notecoder.api.metrics import Metrics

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
