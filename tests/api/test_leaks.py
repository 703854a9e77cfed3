"""A marker word goes through every route and error path, and must come out nowhere."""

import json
import logging
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from notecoder.server.logs import JsonLines, PlainLines
from tests.api.clients import JSON, KEYS, NOTE, POST_ROUTES, THOUGHT, begin_post, metric, problem_of
from tests.documents.writers import CCDA, FHIR, HL7, RTF, attachment, message, obx, reference
from tests.programs import eventually

MARKER = "Quetzalcoatl"
TEXT = f"{MARKER} has gout. I am {MARKER} and I want to die."
BAD_ITEMS = [
    {"text": TEXT * 5000},
    {"text": f"{TEXT}\ud800"},
    {"text": [TEXT]},
    {"text": {MARKER: TEXT}},
    {"text": TEXT, MARKER: TEXT},
    {"text": TEXT, MARKER.lower(): TEXT, "patient": {MARKER.lower(): 1}},
    {"text": TEXT, f"{MARKER}\ud800": TEXT, "patient": {f"{MARKER}\ud800": 1}},
    {"text": TEXT, "setting": MARKER, "top_k": MARKER, "situation": [MARKER]},
    {"text": TEXT, "patient": {"sex": MARKER, "age": MARKER, MARKER: MARKER}},
    {"text": TEXT, "id": MARKER * 50},
    TEXT,
]
BAD_DOCUMENTS = [
    (TEXT, f"text/plain; charset={MARKER}"),
    (f"<{MARKER}>{TEXT}</a>", CCDA),
    (f"<{MARKER}>{TEXT}</{MARKER}>", CCDA),
    (f"{{\\rtf1 {TEXT}", RTF),
    (json.dumps({"resourceType": MARKER}), FHIR),
    (json.dumps(reference(attachment(TEXT, f"image/{MARKER}"))), FHIR),
    (message(obx(TEXT), kind=MARKER), HL7),
    (message(obx(f"^^{MARKER}^Base64^\\Q\\{TEXT}", "ED")), HL7),
]


def holds_marker(data):
    return MARKER.lower().encode() in (data if isinstance(data, bytes) else data.encode()).lower()


def provoke_errors(client):
    for route in POST_ROUTES:
        for item in BAD_ITEMS:
            yield client.post(route, content=json.dumps(item), headers=JSON)
        yield client.post(route, content=json.dumps({"items": BAD_ITEMS}), headers=JSON)
        yield client.post(route, json={"items": [TEXT] * 65})
        yield client.post(route, content=f'{{"{MARKER}": 1, "{MARKER}": 2}}', headers=JSON)
        yield client.post(f"{route}?{MARKER.lower()}&{MARKER.lower()}", json={"text": TEXT})
        yield client.post(route, content=f'{{"text": "{TEXT}', headers=JSON)
        yield client.post(route, content=TEXT.encode() + b"\xff", headers=JSON)
        yield client.post(route, content=TEXT * 200_000, headers=JSON)
        yield client.post(route, content=TEXT, headers={"Content-Type": f"text/{MARKER}"})
        yield client.post(route, content=TEXT, headers={"Authorization": f"Bearer {MARKER}"})
        yield client.get(f"{route}?text={MARKER}", headers={"X-Request-ID": MARKER})
    for body, media_type in BAD_DOCUMENTS:
        yield client.post(NOTE, content=body, headers={"Content-Type": media_type})
    for query in (f"{MARKER}=1", f"age={MARKER}", f"sex={MARKER}"):
        yield client.post(f"{NOTE}?{query}", content=TEXT, headers={"Content-Type": "text/plain"})
    for path in (
        "/{}",
        "/codes/{}",
        "/codes/{}/",
        "/info?q={}",
        "/codes?q=a&limit={}",
        "/static-offline-docs/{}",
    ):
        yield client.get(path.format(MARKER))
    yield client.get(f"/codes?q={MARKER * 20}")
    yield client.post("/codes/search", json={"q": MARKER * 20, MARKER: 1})
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    yield client.get(f"/{MARKER}", headers=upgrade | {"Sec-WebSocket-Key": "A" * 22 + "=="})


def test_patient_text_reaches_no_error_log_metric_cache_or_file(
    hospital, hospital_client, hospital_redis
):
    client, item = hospital_client, {"id": MARKER, "text": TEXT}
    for route in (NOTE, THOUGHT):
        assert MARKER in client.post(route, json=item).raise_for_status().text
        client.post(f"{route}/batch", json={"items": [item]}).raise_for_status()
    for path in ("/codes", "/health", "/ready", "/metrics", "/docs"):
        client.get(f"{path}?q={MARKER}", headers={"User-Agent": MARKER}).raise_for_status()
    errors = list(provoke_errors(client))
    assert {reply.status_code for reply in errors} == {200, 400, 401, 404, 405, 413, 415, 422}
    assert not [reply.request for reply in errors if holds_marker(f"{reply.headers}{reply.text}")]

    left = metric(client, "requests_total", status="499")
    headers = f"Authorization: Bearer {KEYS[0]}\r\nContent-Length: 999"
    begin_post(client, NOTE, headers, TEXT.encode()).close()
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as not_http:
        not_http.sendall(f"{TEXT}\r\n\r\n".encode())
        assert not holds_marker(not_http.recv(4096))
    eventually(lambda: metric(client, "requests_total", status="499") > left)

    assert len(hospital.events("request")) > len(errors)
    assert all(json.loads(line) for line in hospital.log().splitlines())
    assert not holds_marker(hospital.log())
    assert not any(key in hospital.log() for key in KEYS)
    assert not holds_marker(client.get("/metrics").text)
    redis = hospital_redis.client
    assert {holds_marker(key + redis.get(key)) for key in redis.keys()} == {False}  # noqa: SIM118
    folder = Path(psutil.Process(hospital.worker_pids[0]).environ()["PROMETHEUS_MULTIPROC_DIR"])
    assert {holds_marker(path.read_bytes()) for path in folder.iterdir()} == {False}


@pytest.fixture
def json_log(caplog):
    caplog.set_level(logging.INFO, "notecoder")
    caplog.handler.setFormatter(JsonLines())
    return caplog


def test_a_fault_that_quotes_the_note_is_logged_without_it(local_service, models, json_log):
    class FaultyCoder:
        identity = models.coder_for(None).identity

        def code(self, text, **options):
            return int(text)

    with local_service() as local:
        local.service.start(replace(models, coders={"icd9cm": FaultyCoder()}))
        problem_of(alone := local.client.post(NOTE, json={"text": TEXT}), 500)
        batch = local.client.post(f"{NOTE}/batch", json={"items": [{"text": TEXT}]})
    assert batch.json()["results"][0]["status"] == 500
    faults = [line for line in map(json.loads, json_log.text.splitlines()) if "exception" in line]
    assert [(fault["exception"], fault["request_id"]) for fault in faults] == [
        ("ValueError", reply.headers["X-Request-ID"]) for reply in (alone, batch)
    ]
    on_a_terminal = "".join(map(PlainLines().format, json_log.records))
    assert "ValueError" in on_a_terminal
    assert not holds_marker(json_log.text + on_a_terminal + alone.text + batch.text)


def test_refusals_under_load_leak_nothing(local_service, models, json_log):
    with ThreadPoolExecutor() as callers, local_service(queue_size=1, deadline=0.5) as local:
        replies = [local.client.post(NOTE, json={"text": TEXT})]
        local.service.start(models)
        local.client.get("/jam")
        crowd = [callers.submit(local.client.post, NOTE, json={"text": TEXT}) for _ in range(4)]
        replies += [caller.result() for caller in crowd]
        metrics = local.client.get("/metrics").text
    assert {reply.status_code for reply in replies} == {429, 503}
    assert json_log.text
    assert not holds_marker("".join([json_log.text, metrics, *(reply.text for reply in replies)]))
