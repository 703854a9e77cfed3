"""The class of every API route. It refuses whatever FastAPI would ignore in silence."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.dependencies.utils import get_flat_params
from fastapi.routing import APIRoute
from starlette.datastructures import QueryParams

from notecoder.api.json_bodies import JsonRequest


class StrictRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        names = [parameter.alias for parameter in get_flat_params(self.dependant)]
        known = [name for name in names if name not in self.param_convertors]

        async def handle_strictly(request: Request) -> Response:
            _check_query(request.query_params, known)
            if request.method == "GET" and int(request.headers.get("content-length", 0)):
                raise HTTPException(422, "body: This route takes none.")
            return await handle(JsonRequest(request.scope, request.receive))

        return handle_strictly


def _check_query(query: QueryParams, known: list[str]) -> None:
    if query.keys() - known:
        taken = ", ".join(known) or "none"
        raise HTTPException(422, f"query: Unknown parameter. This route takes {taken}.")
    for name in known:
        if len(query.getlist(name)) > 1:
            raise HTTPException(422, f"{name}: Given more than once.")
