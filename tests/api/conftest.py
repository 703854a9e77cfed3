"""Two real services, shared by all the tests, and one in this process that a test can jam."""

import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2
import pytest
import uvicorn
from fastapi import Request

from benchmarks.service import running_service
from notecoder.api.service import Service
from notecoder.main import app_for, load_models
from notecoder.settings import Settings
from tests.api.clients import KEYS, client_of
from tests.programs import redis_server


@pytest.fixture(scope="session")
def default_service():
    with running_service() as service:
        yield service


@pytest.fixture(scope="session")
def client(default_service):
    with client_of(default_service.url) as client:
        yield client


@pytest.fixture(scope="session")
def hospital_redis():
    with redis_server() as redis:
        yield redis


@pytest.fixture(scope="session")
def hospital(hospital_redis, tmp_path_factory):
    """As a site would run it: two workers, keys, Redis and a code of its own."""
    extra_codes = tmp_path_factory.mktemp("site") / "codes.csv"
    extra_codes.write_text(
        "code,title,parent\n079.84,Oropouche virus infection,079.8\n"
        "A93.00,Oropouche virus infection,A93\n"
    )
    variables = {
        "NOTECODER_API_KEYS": ", ".join(KEYS),
        "NOTECODER_REDIS_URL": hospital_redis.url,
        "NOTECODER_EXTRA_CODES": str(extra_codes),
    }
    with running_service("--workers", "2", env=variables) as service:
        yield service


@pytest.fixture(scope="session")
def hospital_client(hospital):
    # No connection is kept, so that requests reach either worker.
    with client_of(hospital.url, Authorization=f"Bearer {KEYS[0]}", Connection="close") as client:
        yield client


@pytest.fixture(scope="session")
def models():
    return load_models(Service(Settings(device="cpu", redis_url=None, only_code_system="icd9cm")))


@dataclass(frozen=True)
class LocalService:
    service: Service
    client: httpx2.Client
    release: threading.Event  # Until it is set, a GET of /jam holds the quick lane.


@pytest.fixture
def local_service():
    """Serves over a real socket from this process. It has no models until `service.start`."""

    @contextmanager
    def serve(**settings):
        service, release = Service(Settings(api_keys=[], **settings)), threading.Event()
        app = app_for(service)

        @app.get("/jam")
        async def jam(request: Request) -> bool:
            return await service.run(request, release.wait)

        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                with client_of(url) as client:
                    yield LocalService(service, client, release)
            finally:
                release.set()
                server.should_exit = True
                thread.join()

    return serve
