"""GET / and /static: the review page."""

import base64
import hashlib
import mimetypes
import re
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_FOLDER = Path(__file__).parents[1] / "static"
(_INLINE_SCRIPT,) = re.findall(rb"<script>(.*)</script>", (_FOLDER / "index.html").read_bytes())
_INLINE_HASH = base64.b64encode(hashlib.sha256(_INLINE_SCRIPT).digest()).decode()
_POLICY = [
    "default-src 'none'",
    f"script-src 'self' 'sha256-{_INLINE_HASH}'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy to make trusted markup, the browser refuses to parse any string as HTML.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
]
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class _PageFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


def serve_page(app: FastAPI) -> None:
    # Windows may have .js registered as plain text, which browsers refuse as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", _PageFiles(directory=_FOLDER))

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def review_page() -> FileResponse:
        return FileResponse(_FOLDER / "index.html", headers=_HEADERS)
