"""What surrounds every request: an id, a check of the body, and a net for faults."""

import logging
import traceback
import uuid

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.errors import problem

LARGEST_BODY = 10_000_000
_TOO_LARGE = "The body is over 10 MB."
_log = logging.getLogger("notecoder")


class RequestIds:
    """Also answers faults, so that the server never logs a message that may quote a note."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request_id = uuid.uuid4().hex

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["X-Request-ID"] = request_id
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except Exception as fault:
            frames = "".join(traceback.format_tb(fault.__traceback__))
            _log.error("Request %s failed with %s\n%s", request_id, type(fault).__name__, frames)
            reply = problem(500, "The service failed. Its log has this reply's X-Request-ID.")
            await reply(scope, receive, send_with_id)


class JsonBodies:
    """Refuses other formats, and stops reading at the limit, whether or not a length was sent."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        # Checked as the body is read, so that a wrong path or method is reported first.
        async def checked_receive() -> Message:
            nonlocal received
            headers = Headers(scope=scope)
            if (
                headers.get("content-type", "").partition(";")[0].strip().lower()
                != "application/json"
            ):
                raise HTTPException(415, "The Content-Type must be application/json.")
            if int(headers.get("content-length", 0)) > LARGEST_BODY:
                raise HTTPException(413, _TOO_LARGE)
            message = await receive()
            received += len(message.get("body", b""))
            if received > LARGEST_BODY:
                raise HTTPException(413, _TOO_LARGE)
            return message

        is_post = scope["type"] == "http" and scope["method"] == "POST"
        await self._app(scope, checked_receive if is_post else receive, send)
