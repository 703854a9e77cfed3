"""Receives request bodies: checks their type, and bounds each one and their sum."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from notecoder.api.errors import CALLER_LEFT, queue_full
from notecoder.api.raw_bodies import ENCOUNTER_PATH, NOTE_PATH, format_sent, is_document
from notecoder.documents.document import LARGEST_DOCUMENT
from notecoder.documents.media import MEDIA_TYPES
from notecoder.runtime.work_queue import USUAL_BYTES

LARGEST_BODY = LARGEST_DOCUMENT
_TOO_LARGE = "The body is over 10 MB."
# Parsed, a body takes up to five times its size.
_MOST_HELD = 4 * LARGEST_BODY
_KEPT_FOR_USUAL_BODIES = 5_000_000
_LONGEST_SILENCE_SECONDS = 5


class BodyChecks:
    """A body counts from its first byte to its reply, whether or not a length was sent."""

    def __init__(self, app: ASGIApp, on_held: Callable[[int], None]) -> None:
        self._app = app
        self._on_held = on_held
        self._held = 0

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
                headers = Headers(scope=scope)
                _check_format(headers, getattr(scope.get("route"), "path", ""))
                self._check_room(0, int(headers.get("content-length", 0)))
            message = await receive()
            if message["type"] == "http.disconnect":
                raise HTTPException(CALLER_LEFT, "The caller left.")
            whole, more = not message.get("more_body"), len(message.get("body", b""))
            self._check_room(received, more)
            received += more
            self._count(more)
            return message

        async def lingering_send(message: Message) -> None:
            await send(message if whole else {**message, "more_body": True})

        try:
            await self._app(scope, checked_receive, lingering_send)
        finally:
            self._count(-received)
        if not whole:
            await _discard_the_rest(receive)
            await send({"type": "http.response.body"})

    def _check_room(self, received: int, more: int) -> None:
        if received + more > LARGEST_BODY:
            raise HTTPException(413, _TOO_LARGE)
        kept = _KEPT_FOR_USUAL_BODIES if received + more <= USUAL_BYTES else 0
        if self._held + more > _MOST_HELD + kept:
            raise queue_full()

    def _count(self, change: int) -> None:
        self._held += change
        self._on_held(self._held)


def _check_format(headers: Headers, route: str) -> None:
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        if route == ENCOUNTER_PATH and format_sent(headers) != "fhir":
            types = "application/json or application/fhir+json"
            raise HTTPException(415, f"The Content-Type must be {types}.")
        if route not in (NOTE_PATH, ENCOUNTER_PATH):
            raise HTTPException(415, "The Content-Type must be application/json.")
        if not is_document(headers):
            types = ", ".join(["application/json", *MEDIA_TYPES])
            raise HTTPException(415, f"The Content-Type must be one of {types}.")
    if headers.get("content-encoding", "identity").lower() != "identity":
        raise HTTPException(415, "No Content-Encoding is read. Send the body uncompressed.")


async def _discard_the_rest(receive: Receive) -> None:
    """Were the connection to close on a caller who is still sending, it would see no refusal."""
    with suppress(TimeoutError):
        while (await asyncio.wait_for(receive(), _LONGEST_SILENCE_SECONDS)).get("more_body"):
            pass
