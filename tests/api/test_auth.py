import pytest

from tests.api.clients import KEYS, NOTE, begin_post, client_of, problem_of, status_on


@pytest.fixture
def stranger(hospital):
    with client_of(hospital.url) as client:
        yield client


def test_every_route_but_the_probes_needs_a_key_and_says_so_in_the_schema(stranger):
    paths = stranger.get("/openapi.json").json()["paths"]
    closed = paths.keys() - {"/health", "/ready"}
    assert {NOTE, "/info", "/metrics"} < closed
    for path in closed:
        ((method, operation),) = paths[path].items()
        problem_of(reply := stranger.request(method, path), 401)
        assert reply.headers["WWW-Authenticate"] == "Bearer"
        assert operation["security"]


@pytest.mark.parametrize("path", ["/health", "/ready", "/docs", "/static-offline-docs/favicon.png"])
def test_probes_and_pages_need_no_key(stranger, path):
    assert stranger.get(path).status_code == 200


@pytest.mark.parametrize("header", [f"Bearer {KEYS[0]}", f"bearer {KEYS[1]}"])
def test_each_key_works(stranger, header):
    assert stranger.get("/info", headers={"Authorization": header}).status_code == 200


@pytest.mark.parametrize(
    "header",
    ["Bearer", "Bearer first", "Bearer first-key2", "first-key", "Basic first-key", "Bearer clé"],
)
def test_anything_else_is_a_401(stranger, header):
    problem_of(stranger.get("/info", headers={"Authorization": header.encode()}), 401)


def test_a_stranger_is_refused_before_the_body_is_read(stranger):
    with begin_post(stranger, NOTE, "Content-Length: 1000") as connection:
        assert status_on(connection) == 401
