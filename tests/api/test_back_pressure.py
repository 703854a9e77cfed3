"""The work thread is jammed by hand, so that nothing here depends on how fast a model is."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from http.client import HTTPConnection

import pytest

from notecoder.runtime.interruption import stopping_point
from tests.api.clients import (
    GOUT,
    JSON,
    NOTE,
    POST_ROUTES,
    begin_post,
    body_for,
    metric,
    problem_of,
    status_on,
)
from tests.programs import eventually

ENDLESS = {"text": "Endless."}
LARGEST = json.dumps(GOUT).encode().ljust(10_000_000)


class EndlessCoder:
    """The real coder, but for one note that it works on until it is stopped."""

    def __init__(self, coder):
        self._coder, self.identity = coder, coder.identity
        self.working, self.release = threading.Event(), threading.Event()

    def code(self, text, **options):
        if text == ENDLESS["text"]:
            self.working.set()
            try:
                while not self.release.wait(0.01):
                    stopping_point()
            finally:
                self.working.clear()
        return self._coder.code(text, **options)


@pytest.fixture
def coder(models):
    yield (coder := EndlessCoder(models.coder_for(None)))
    coder.release.set()


def wait_for_depth(client, depth):
    eventually(lambda: metric(client, "queue_depth") == depth)


def test_while_loading_it_is_alive_and_not_ready(local_service, models):
    with local_service() as local:
        assert local.client.get("/health").status_code == 200
        replies = [local.client.post(route, json=body_for(route)) for route in POST_ROUTES]
        replies += map(local.client.get, ["/ready", "/info", "/codes/401.9", "/codes?q=gout"])
        assert all("loading" in problem_of(reply, 503) for reply in replies)
        local.service.start(models)
        assert local.client.get("/ready").status_code == 200


def test_a_full_queue_gives_429_while_health_answers(local_service, models):
    with ThreadPoolExecutor() as callers, local_service(queue_size=2) as local:
        local.service.start(models)
        callers.submit(local.client.get, "/jam")
        wait_for_depth(local.client, 1)
        accepted = callers.submit(local.client.post, NOTE, json=GOUT)
        wait_for_depth(local.client, 2)
        for route in POST_ROUTES:
            problem_of(refused := local.client.post(route, json=body_for(route)), 429)
            assert int(refused.headers["Retry-After"]) > 0
        assert [local.client.get(path).status_code for path in ("/health", "/ready")] == [200, 200]
        local.release.set()
        assert accepted.result().status_code == 200
        assert local.client.post(NOTE, json=GOUT).status_code == 200


@pytest.mark.parametrize(
    ("route", "body"), [(NOTE, ENDLESS), (f"{NOTE}/batch", {"items": [ENDLESS, GOUT]})]
)
@pytest.mark.parametrize(("deadline", "status"), [(60, "499"), (1, "503")])
def test_running_work_stops_when_its_caller_leaves_or_its_time_is_up(
    local_service, models, coder, caplog, route, body, deadline, status
):
    body = json.dumps(body).encode()
    with local_service(deadline=deadline) as local:
        local.service.start(replace(models, coders={"icd9cm": coder}))
        with begin_post(local.client, route, f"Content-Length: {len(body)}", body) as connection:
            eventually(coder.working.is_set)
            if status == "503":
                assert status_on(connection) == 503
        eventually(lambda: not coder.working.is_set())
        eventually(lambda: metric(local.client, "requests_total", status=status) == 1)
        for name in ("notes_total", "queue_depth", "queue_bytes"):
            assert metric(local.client, name) == 0
    assert not [record for record in caplog.records if record.exc_info]


def test_a_usual_note_passes_huge_requests_and_batches_that_fill_the_queue(
    local_service, models, coder
):
    huge = json.dumps(ENDLESS).encode().ljust(200_000)
    with ThreadPoolExecutor(8) as callers, local_service(queue_size=8) as local:
        local.service.start(replace(models, coders={"icd9cm": coder}))
        slow = [callers.submit(local.client.post, NOTE, content=huge, headers=JSON) for _ in "1234"]
        wait_for_depth(local.client, 4)
        batch = {"items": [ENDLESS] * 64}
        slow.append(callers.submit(local.client.post, f"{NOTE}/batch", json=batch))
        wait_for_depth(local.client, 68)
        problem_of(local.client.post(NOTE, content=huge, headers=JSON), 429)
        assert local.client.post(NOTE, json=GOUT).status_code == 200
        assert not any(caller.done() for caller in slow)
        coder.release.set()
        assert {caller.result().status_code for caller in slow} == {200}


def test_bodies_still_arriving_keep_out_large_ones_and_no_usual_note(client):
    with ExitStack() as uploads:
        for _ in range(4):
            uploads.enter_context(begin_post(client, NOTE, "Content-Length: 10000000", LARGEST[1:]))
        eventually(lambda: metric(client, "queue_bytes") == 4 * len(LARGEST[1:]))
        for body in (LARGEST, iter([LARGEST])):
            problem_of(refused := client.post(NOTE, content=body, headers=JSON), 429)
            assert int(refused.headers["Retry-After"]) > 0
        assert client.post(NOTE, json=GOUT).status_code == 200
    eventually(lambda: metric(client, "queue_bytes") == 0)
    assert client.post(NOTE, content=LARGEST, headers=JSON).status_code == 200


def test_a_caller_who_sends_all_before_reading_still_sees_its_refusal(client):
    connection = HTTPConnection("127.0.0.1", client.base_url.port, timeout=60)
    connection.request("POST", NOTE, LARGEST * 2, JSON | {"Connection": "close"})
    with connection.getresponse() as reply:
        assert reply.status == 413


def test_a_caller_who_leaves_mid_upload_is_no_fault(client):
    left = metric(client, "requests_total", status="499")
    begin_post(client, NOTE, "Content-Length: 100", b'{"text"').close()
    eventually(lambda: metric(client, "requests_total", status="499") == left + 1)


def test_past_its_deadline_a_request_gets_503_and_no_work(local_service, models):
    with local_service(deadline=0.5) as local:
        local.service.start(models)
        with begin_post(local.client, NOTE, "Content-Length: 100", b'{"text"') as stalled_upload:
            assert "deadline" in problem_of(local.client.get("/jam"), 503)
            assert "deadline" in problem_of(local.client.post(NOTE, json=GOUT), 503)
            assert status_on(stalled_upload) == 503
        local.release.set()
        eventually(lambda: local.client.get("/jam").status_code == 200)
        assert metric(local.client, "notes_total") == 0


def test_64_clients_at_once_each_get_their_own_answer_or_429(local_service, models):
    with ThreadPoolExecutor(64) as callers, local_service(queue_size=8) as local:
        local.service.start(models)
        ids = [str(number) for number in range(128)]
        replies = list(callers.map(lambda id: local.client.post(NOTE, json=GOUT | {"id": id}), ids))
        answered = {id: r.json()["id"] for id, r in zip(ids, replies, strict=True) if r.is_success}
        assert {reply.status_code for reply in replies} <= {200, 429}
        assert answered
        assert all(sent == echoed for sent, echoed in answered.items())
        assert metric(local.client, "queue_depth") == 0
