"""Loads the models and puts the service together."""

from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from notecoder.api import checks, codes, coding, encounters, status, thoughts
from notecoder.api.auth import ApiKeys
from notecoder.api.bodies import BodyChecks
from notecoder.api.errors import answer_with_problems, problems
from notecoder.api.middleware import Deadlines, RequestRecords
from notecoder.api.page import serve_page
from notecoder.api.service import Models, Service
from notecoder.api.swagger import serve_swagger
from notecoder.coders import choose_models
from notecoder.coding.search import CodeSearch
from notecoder.runtime.backend import Backend, choose_device
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.cache import VectorCache
from notecoder.settings import Settings
from notecoder.thoughts.classifier import ThoughtClassifier


def create_app(settings: Settings) -> FastAPI:
    """The whole service in this process, with its models loaded."""
    service = Service(settings)
    service.start(load_models(service))
    return app_for(service)


def load_models(service: Service) -> Models:
    settings, metrics = service.settings, service.metrics
    coding_models = choose_models(settings)
    coding_bundle = coding_models[settings.default_code_system].bundle
    thought_bundle = Bundle.open(settings.thought_model, "thoughts")
    device = choose_device(settings.device, settings.runtime, coding_bundle, service.worker)
    url = settings.redis_url
    cache = VectorCache(url.get_secret_value(), metrics.cache_looked_up) if url else None
    backend = Backend(settings.runtime, device, cache, settings.batch_tokens, metrics.gpu_batch)
    coders = {name: model.load(backend) for name, model in coding_models.items()}
    searches = {name: CodeSearch(coder) for name, coder in coders.items()}
    classifier = ThoughtClassifier(thought_bundle, settings.runtime, device)
    return Models(coders, classifier, searches, device)


def app_for(service: Service) -> FastAPI:
    """Until the service has started, routes that need a model answer 503."""
    app = FastAPIOffline(
        title="notecoder",
        version=version("notecoder"),
        summary="ICD codes for clinical notes, and thinking errors for thought records.",
        docs_url=None,
        redoc_url=None,
        # A redirect would repeat the path and the query.
        redirect_slashes=False,
        # Built-in telemetry would record query strings and exception messages.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    answer_with_problems(app)
    keys = service.settings.api_keys
    # The last added is the first that a request meets.
    app.add_middleware(BodyChecks, on_held=service.metrics.bodies_held)
    app.add_middleware(Deadlines, seconds=service.settings.deadline)
    if keys:
        app.add_middleware(ApiKeys, keys=keys)
    app.add_middleware(RequestRecords, metrics=service.metrics)
    # ApiKeys does the checking. This puts the Authorize button in Swagger.
    bearer = [Depends(HTTPBearer(auto_error=False))] if keys else []
    for router in (
        coding.router,
        encounters.router,
        checks.router,
        thoughts.router,
        codes.router,
        status.router,
        status.monitoring,
    ):
        app.include_router(router(service), dependencies=bearer, responses=problems(401, 500))
    app.include_router(status.probes(service))
    serve_page(app)
    serve_swagger(app)
    return app
