"""GET /health, /ready, /info and /metrics."""

import datetime
from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel, Field

from notecoder.api.errors import problems
from notecoder.api.service import Service
from notecoder.api.strict_route import StrictRoute
from notecoder.coding.coder import Coder
from notecoder.replies import ModelIdentity
from notecoder.runtime.bundle import Task
from notecoder.runtime.graphs import Runtime


class Status(BaseModel):
    status: Literal["ok"] = "ok"


class LoadedSystem(BaseModel):
    title: str
    edition: str
    first_day: datetime.date | None = Field(description="Null where dates play no part.")
    last_day: datetime.date | None = Field(description="Of the newest code set that it knows.")
    model: ModelIdentity

    @classmethod
    def of(cls, coder: Coder) -> "LoadedSystem":
        known = coder.knowledge
        first, last = [*map(datetime.date.fromisoformat, known.labels.period)] or (None, None)
        return cls(
            title=known.system.title,
            edition=known.edition,
            first_day=first,
            last_day=last,
            model=coder.identity,
        )


class Info(BaseModel):
    version: str
    models: dict[Task, ModelIdentity] = Field(description="`coding` is the default system's.")
    code_system: str = Field(description="For a request that names none.")
    code_systems: dict[str, LoadedSystem]
    runtime: Runtime
    device: str = Field(description="`cpu` or `cuda:N`: what the answering worker really uses.")
    worker: int = Field(description="The worker that answered, counted from 0.")
    workers: int


def probes(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Status"])

    @routes.get("/health")
    async def health() -> Status:
        """The process is alive."""
        return Status()

    @routes.get("/ready", responses=problems(503))
    async def ready() -> Status:
        """The models have loaded, and the service is not shutting down."""
        service.check_ready()
        return Status()

    return routes


def router(service: Service) -> APIRouter:
    routes = APIRouter(tags=["Status"], route_class=StrictRoute)
    release = version("notecoder")

    @routes.get("/info", responses=problems(422, 503))
    async def info() -> Info:
        """The models, code systems, runtime and device in use."""
        models = service.models
        return Info(
            version=release,
            models=models.identities,
            code_system=models.default_system,
            code_systems={name: LoadedSystem.of(coder) for name, coder in models.coders.items()},
            runtime=service.settings.runtime,
            device=models.device,
            worker=service.worker,
            workers=service.settings.workers,
        )

    return routes


def monitoring(service: Service) -> APIRouter:
    """Like the probes it ignores the query, to which monitors add parameters of their own."""
    routes = APIRouter(tags=["Status"])

    # Not async: it reads each worker's files, and must not wait in the queue that it reports on.
    @routes.get("/metrics", response_class=PlainTextResponse)
    def metrics() -> PlainTextResponse:
        """Prometheus metrics, summed over all workers."""
        return PlainTextResponse(service.metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return routes
