"""API keys. A path needs one unless it is listed here, so a new route starts out closed."""

import hashlib
import hmac
from collections.abc import Sequence

from pydantic import SecretStr
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from notecoder.api.errors import problem

_OPEN_PATHS = frozenset(["/", "/health", "/ready", "/docs", "/openapi.json"])
_OPEN_FOLDERS = ("/static/", "/static-offline-docs/")


class ApiKeys:
    """Answers before any of the body is read."""

    def __init__(self, app: ASGIApp, keys: Sequence[SecretStr]) -> None:
        self._app = app
        # Digests have one length, so the time to compare them says nothing of a key's.
        self._digests = [hashlib.sha256(key.get_secret_value().encode()).digest() for key in keys]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or _is_open(scope["path"]) or self._has_key(scope):
            await self._app(scope, receive, send)
            return
        detail = "Send a valid API key, as the header Authorization: Bearer KEY."
        await problem(401, detail, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    def _has_key(self, scope: Scope) -> bool:
        scheme, _, key = Headers(scope=scope).get("authorization", "").partition(" ")
        sent = hashlib.sha256(key.strip().encode("latin-1")).digest()
        matches = sum(hmac.compare_digest(sent, digest) for digest in self._digests)
        return matches > 0 and scheme.lower() == "bearer"


def _is_open(path: str) -> bool:
    return path in _OPEN_PATHS or path.startswith(_OPEN_FOLDERS)
