"""Loads the models and puts the service together."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from app.api import codes, coding, status, thoughts
from app.api.errors import answer_with_problems
from app.api.middleware import JsonBodies, RequestIds
from app.coding.coder import Coder
from app.replies import ModelIdentity
from app.runtime.backend import Backend
from app.runtime.bundle import Bundle
from app.runtime.graphs import DEVICE
from app.settings import Settings
from app.thoughts.classifier import ThoughtClassifier


def create_app(settings: Settings) -> FastAPI:
    coder = Coder(Bundle.open(settings.coding_model, "coding"), Backend(settings.runtime))
    thought_bundle = Bundle.open(settings.thought_model, "thoughts")
    info = status.Info(
        version=version("notecoder"),
        models={"coding": coder.identity, "thoughts": ModelIdentity.of(thought_bundle.manifest)},
        runtime=settings.runtime,
        device=DEVICE,
    )
    app = FastAPIOffline(
        title="notecoder",
        version=info.version,
        summary="ICD-9-CM codes for clinical notes, and thinking errors for thought records.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        # Built-in telemetry would record query strings and exception messages.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    answer_with_problems(app)
    app.add_middleware(JsonBodies)
    app.add_middleware(RequestIds)
    app.include_router(coding.router(coder))
    app.include_router(thoughts.router(ThoughtClassifier(thought_bundle, settings.runtime)))
    app.include_router(codes.router(coder.knowledge))
    app.include_router(status.router(info))
    return app
