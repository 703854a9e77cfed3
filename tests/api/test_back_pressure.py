"""The work thread is jammed by hand, so that nothing here depends on how fast a model is."""

from concurrent.futures import ThreadPoolExecutor

from tests.api.clients import NOTE, POST_ROUTES, begin_post, metric, problem_of, status_on
from tests.programs import eventually

GOUT = {"text": "Gout."}


def body_for(route):
    return {"items": [GOUT]} if route.endswith("batch") else GOUT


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


def test_no_work_is_done_for_a_caller_who_left(local_service, models):
    batch = b'{"items": [{"text": "Gout."}, {"text": "Asthma."}]}'
    with ThreadPoolExecutor() as callers, local_service() as local:
        local.service.start(models)
        callers.submit(local.client.get, "/jam")
        wait_for_depth(local.client, 1)
        with begin_post(local.client, f"{NOTE}/batch", f"Content-Length: {len(batch)}", batch):
            wait_for_depth(local.client, 3)
        wait_for_depth(local.client, 1)
        local.release.set()
        assert local.client.post(NOTE, json=GOUT).status_code == 200
        assert metric(local.client, "notes_total") == 1
        assert metric(local.client, "requests_total", status="499") == 1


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
