"""An option is honoured or refused, and never ignored."""

import gzip

import pytest

from notecoder.errors import UserError
from notecoder.settings import Settings
from tests.api.clients import JSON, NOTE, POST_ROUTES, THOUGHT, body_for, problem_of

BATCH = f"{NOTE}/batch"


def test_a_batchs_query_gives_each_item_what_it_would_give_alone(client):
    query = {"setting": "outpatient", "top_k": 1, "age": 40, "sex": "male"}
    items = [
        {"text": "Probable pneumonia. Gout."},
        {"text": "Probable pneumonia. Gout.", "setting": "inpatient", "patient": {"age": 80}},
    ]
    results = client.post(BATCH, json={"items": items}, params=query).json()["results"]
    assert results == [client.post(NOTE, json=item, params=query).json() for item in items]
    assert [(result["setting"], result["patient"]) for result in results] == [
        ("outpatient", {"age": 40, "sex": "male"}),
        ("inpatient", {"age": 80, "sex": "male"}),
    ]


def test_every_api_route_refuses_an_unknown_parameter_without_repeating_it(client):
    paths = client.get("/openapi.json").json()["paths"]
    api = paths.keys() - {"/health", "/ready", "/metrics"}
    assert {*POST_ROUTES, "/info", "/codes"} < api
    for path in api:
        ((method, operation),) = paths[path].items()
        body = body_for(path) if method == "post" else None
        detail = problem_of(client.request(method, f"{path}?ortiz=1", json=body), 422)
        known = [p["name"] for p in operation.get("parameters", []) if p["in"] == "query"]
        assert detail == f"query: Unknown parameter. This route takes {', '.join(known) or 'none'}."
        assert "422" in operation["responses"]


@pytest.mark.parametrize("path", ["/", "/docs", "/static/main.js", "/health", "/ready", "/metrics"])
def test_pages_and_probes_take_any_query(client, path):
    assert client.get(f"{path}?from=portal&from=mail").status_code == 200


@pytest.mark.parametrize(
    ("route", "query", "cause"),
    [
        (NOTE, "Setting=outpatient", "Unknown parameter"),
        (NOTE, "outpatient", "Unknown parameter"),
        (NOTE, "setting=", "setting: "),
        (NOTE, "setting=outpatient&setting=inpatient", "setting: Given more than once"),
        (BATCH, "age=3&age=70", "age: Given more than once"),
        (BATCH, "setting=clinic", "setting: "),
        (BATCH, "id=7", "Unknown parameter"),
        (THOUGHT, "top_k=3", "Unknown parameter"),
    ],
)
def test_a_query_that_cannot_be_honoured_is_refused(client, route, query, cause):
    assert cause in problem_of(client.post(f"{route}?{query}", json=body_for(route)), 422)


@pytest.mark.parametrize(
    ("route", "item", "field"),
    [
        (NOTE, '{"text": "Gout.", "text": "Asthma."}', "text"),
        (NOTE, '{"text": "Gout.", "patient": {"age": 3, "age": 70}}', "patient.age"),
        (NOTE, '{"text": "Gout.", "patient": {"age": 3}, "patient": null}', "patient"),
        (THOUGHT, '{"text": "No.", "situation": "I want to die.", "situation": ""}', "situation"),
    ],
)
def test_a_field_given_twice_fails_its_own_item(client, route, item, field):
    detail = f"{field}: Given more than once."
    assert problem_of(client.post(route, content=item, headers=JSON), 422) == detail
    batch = f'{{"items": [{item}, {{"text": "Gout."}}]}}'
    bad, good = client.post(f"{route}/batch", content=batch, headers=JSON).json()["results"]
    assert (bad["error"], "model" in good) == (detail, True)


def test_a_second_list_of_items_does_not_replace_the_first(client):
    reply = client.post(BATCH, content='{"items": [{"text": "Gout."}], "items": []}', headers=JSON)
    assert problem_of(reply, 422) == "items: Given more than once."


def test_options_in_the_body_of_a_get_are_refused(client):
    assert "body" in problem_of(client.request("GET", "/codes?q=gout", json={"limit": 1}), 422)


@pytest.mark.parametrize("route", POST_ROUTES)
def test_compressed_json_is_refused_as_such(client, route):
    headers = JSON | {"Content-Encoding": "gzip"}
    reply = client.post(route, content=gzip.compress(b"{}"), headers=headers)
    assert "uncompressed" in problem_of(reply, 415)


def test_a_misspelt_variable_does_not_leave_the_service_open(monkeypatch):
    monkeypatch.setenv("NOTECODER_SERVICE_HOST", "Kubernetes sets this.")
    assert Settings().host == "127.0.0.1"
    monkeypatch.setenv("NOTECODER_API_KEY", "secret")
    with pytest.raises(UserError, match="Did you mean NOTECODER_API_KEYS"):
        Settings()
