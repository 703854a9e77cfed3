"""Several workers behind one port: shared counts and vectors, deaths, and stopping."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil

from benchmarks.load_notes import note_of
from benchmarks.service import running_service
from tests.api.clients import NOTE, THOUGHT, client_of, metric, problem_of
from tests.programs import ONLY_ICD9, eventually, free_port, listening


@contextmanager
def only_worker(service, pid):
    """Pauses the others, so that this one must answer."""
    others = [psutil.Process(other) for other in service.worker_pids if other != pid]
    try:
        for other in others:
            other.suspend()
        eventually(lambda: all(other.status() == psutil.STATUS_STOPPED for other in others))
        yield
    finally:
        for other in others:
            other.resume()


def test_metrics_add_up_over_workers_whichever_is_asked(hospital, hospital_client):
    client, numbers = hospital_client, set()
    expected = [
        ("requests_total", {"route": NOTE, "status": "200"}, 2),
        ("request_seconds_count", {"route": NOTE}, 2),
        ("stage_seconds_count", {"stage": "network"}, 6),
        ("batch_size_sum", {"kind": "request"}, 4),
        ("notes_total", {}, 6),
        ("notes_nothing_recommended_total", {}, 4),
        ("note_characters_sum", {}, 2 * len("Gout.") + 4 * len("?")),
        ("thoughts_total", {}, 2),
    ]
    totals = [metric(client, name, **labels) + added for name, labels, added in expected]
    for pid in hospital.worker_pids:
        with only_worker(hospital, pid):
            numbers.add(client.get("/info").json()["worker"])
            client.post(NOTE, json={"text": "Gout."})
            client.post(f"{NOTE}/batch", json={"items": [{"text": "?"}] * 2})
            client.post(THOUGHT, json={"text": "I always fail."})
            client.get("/health")  # By its reply, the worker has counted the others.
    assert numbers == {0, 1}
    version = client.get("/info").json()["models"]["coding"]["version"]
    for pid in hospital.worker_pids:
        with only_worker(hospital, pid):
            assert [metric(client, name, **labels) for name, labels, _ in expected] == totals
            assert metric(client, "workers") == 2
            assert metric(client, "model_info", version=version) == 1


def test_a_killed_worker_is_replaced_by_one_that_gets_a_cache_hit(
    hospital, hospital_client, hospital_redis
):
    client, note = hospital_client, {"text": note_of(400), "code_system": "icd10cm"}
    eventually(lambda: len(hospital_redis.client.keys()) == 2)  # One for each code system.
    victim, survivor = hospital.worker_pids
    hits = metric(client, "label_cache_lookups_total", outcome="hit")
    answer = client.post(NOTE, json=note).raise_for_status().json()
    notes = metric(client, "notes_total")
    os.kill(victim, signal.SIGKILL)
    hospital.wait_for("worker_died")
    assert client.post(NOTE, json=note).json() == answer
    replacement = hospital.wait_for("worker_ready", times=3)["pid"]
    assert hospital.worker_pids == [survivor, replacement]
    with only_worker(hospital, replacement):
        assert client.post(NOTE, json=note).json() == answer
        assert metric(client, "label_cache_lookups_total", outcome="hit") == hits + 2
        assert metric(client, "workers") == 2
        assert metric(client, "notes_total") == notes + 2


def test_a_kept_connection_is_in_time_freed_to_reach_another_worker(hospital):
    with client_of(hospital.url) as client:
        eventually(lambda: client.get("/health").headers.get("Connection") == "close")
        assert client.get("/health").status_code == 200


def test_a_sites_own_code_is_suggested_as_zero_shot(hospital_client):
    note = {"text": "DIAGNOSIS: Oropouche virus infection."}
    best = hospital_client.post(NOTE, json=note).json()["few_zero_shot"][0]
    assert (best["code"], best["group"]) == ("079.84", "zero_shot")
    assert hospital_client.get("/codes/079.84").json()["parent"] == "079.8"
    best = hospital_client.post(NOTE, json=note | {"code_system": "icd10cm"}).json()
    assert "A93.00" in [suggestion["code"] for suggestion in best["few_zero_shot"]]
    assert hospital_client.get("/codes/A93.00?code_system=icd10cm").json()["billable"]


def test_with_redis_down_it_serves_and_on_sigterm_finishes_what_it_accepted(client):
    batch = {"items": [{"text": note_of(1500)}] * 32}
    with (
        running_service(
            *ONLY_ICD9, env={"NOTECODER_REDIS_URL": f"redis://127.0.0.1:{free_port()}"}
        ) as service,
        client_of(service.url) as stopping,
        ThreadPoolExecutor() as callers,
    ):
        assert metric(stopping, "label_cache_lookups_total", outcome="unavailable") == 1
        accepted = callers.submit(stopping.post, f"{NOTE}/batch", json=batch)
        eventually(lambda: metric(stopping, "queue_depth"))
        service.process.terminate()
        service.wait_for("draining")
        assert "shutting down" in problem_of(stopping.get("/ready"), 503)
        assert "shutting down" in problem_of(stopping.post(NOTE, json={"text": "Gout."}), 503)
        assert stopping.get("/health").status_code == 200
        answer = client.post(NOTE, json=batch["items"][0]).json()
        assert accepted.result().json()["results"] == [answer] * 32
        assert service.process.wait() == 0
        assert not service.worker_pids


def test_a_killed_supervisor_leaves_no_worker_holding_the_port(tmp_path):
    with (
        running_service(*ONLY_ICD9, env={"TMPDIR": str(tmp_path)}, until="listening") as service,
        client_of(service.url) as client,
    ):
        assert client.get("/health").status_code == 200
        service.process.kill()
        eventually(lambda: not listening(client.base_url.port))


def test_the_default_service_loads_no_torch(default_service):
    (pid,) = default_service.worker_pids
    libraries = [mapped.path for mapped in psutil.Process(pid).memory_maps()]
    assert any("onnxruntime" in path for path in libraries)
    assert not any("libtorch" in path for path in libraries)
