"""GET /health, /ready and /info."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from app.replies import ModelIdentity
from app.runtime.bundle import Task
from app.runtime.graphs import Runtime


class Status(BaseModel):
    status: Literal["ok"] = "ok"


class Info(BaseModel):
    version: str
    models: dict[Task, ModelIdentity]
    runtime: Runtime
    device: str


def router(info: Info) -> APIRouter:
    routes = APIRouter(tags=["Status"])

    @routes.get("/health")
    async def health() -> Status:
        """The process is alive."""
        return Status()

    @routes.get("/ready")
    async def ready() -> Status:
        """The service can answer. It listens only once its models have loaded."""
        return Status()

    @routes.get("/info")
    async def get_info() -> Info:
        """The models, runtime and device in use."""
        return info

    return routes
