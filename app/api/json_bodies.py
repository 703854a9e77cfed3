"""Parses a JSON body in bounded time and memory, and marks the fields that it gives twice."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

from fastapi import HTTPException, Request

from notecoder.api.schemas import REPEATED
from notecoder.runtime.work_queue import USUAL_BYTES

# A full batch has about 2,000. Parsed, 10 MB of empty objects would take 250 MB.
_MOST_PIECES = 20_000
_PIECE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{,]', re.DOTALL)
# Not the work queue, where a refusal would wait behind long jobs.
_parsing_thread = ThreadPoolExecutor(1, "json")


class JsonRequest(Request):
    async def json(self) -> Any:
        body = await self.body()
        if len(body) <= USUAL_BYTES:
            return _parsed(body)
        return await asyncio.get_running_loop().run_in_executor(_parsing_thread, _parsed, body)


def _parsed(body: bytes) -> Any:
    try:
        text = body.decode(json.detect_encoding(body), "surrogatepass")
    except UnicodeDecodeError:
        raise HTTPException(400, "The body is not UTF-8, as JSON must be.") from None
    if excess := next(islice(_PIECE.finditer(text), _MOST_PIECES, None), None):
        text = text[: excess.end()]  # Never valid, but a fault before the limit is told first.
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        if excess and error.pos >= excess.start():
            detail = f"The body has over {_MOST_PIECES:,} strings, commas and brackets of JSON."
            raise HTTPException(413, detail) from None
        raise


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Validation refuses the mark, so that in a batch only its own item fails."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        fields[name] = REPEATED if name in fields else value
    return fields
