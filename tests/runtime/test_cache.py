import signal
from dataclasses import replace

import numpy as np
import pytest

from notecoder.runtime.backend import Backend
from notecoder.runtime.cache import VectorCache
from notecoder.runtime.graphs import Runtime
from tests.programs import eventually, free_port, redis_server

VECTORS = np.random.default_rng(0).normal(size=(50, 8)).astype(np.float32)
LABELS = (np.arange(12).reshape(4, 3), np.array([[1, 0], [2, 0]]))


@pytest.fixture
def redis():
    with redis_server() as server:
        yield server


@pytest.fixture
def start_worker(coding_bundle):
    """Fetches label vectors as a new worker does, checks them, and says how Redis answered."""

    def start(url, bundle=coding_bundle, labels=LABELS, runtime=Runtime.ONNX, vectors=VECTORS):
        outcomes, computed = [], []
        backend = Backend(runtime, cache=VectorCache(url, outcomes.append))
        found = backend.label_vectors(bundle, labels, lambda: computed.append(1) or vectors)
        np.testing.assert_array_equal(found, vectors, strict=True)
        assert len(computed) == (outcomes != ["hit"])
        return outcomes[0]

    return start


def test_a_second_worker_gets_a_hit(redis, start_worker):
    assert start_worker(redis.url) == "miss"
    (key,) = eventually(redis.client.keys)
    assert start_worker(redis.url) == "hit"
    assert redis.client.ttl(key) > 0


def test_new_weights_labels_or_runtimes_never_get_old_vectors(redis, start_worker, coding_bundle):
    checksums = coding_bundle.manifest.checksums | {"label_encoder.onnx": "retrained"}
    manifest = coding_bundle.manifest.model_copy(update={"checksums": checksums})
    titles, edges = LABELS
    start_worker(redis.url)
    for change in (
        {"bundle": replace(coding_bundle, manifest=manifest)},
        {"labels": (titles + 1, edges)},
        {"labels": (titles.reshape(3, 4), edges)},
        {"labels": (titles, edges[:, ::-1])},
        {"runtime": Runtime.TORCHSCRIPT},
    ):
        assert start_worker(redis.url, vectors=VECTORS + 1, **change) == "miss"


@pytest.mark.parametrize(
    "damage",
    [
        lambda value: b"",
        lambda value: value[:-4],
        lambda value: value + b"\0\0\0\0",
        lambda value: value[:99] + bytes([value[99] ^ 1]) + value[100:],
    ],
)
def test_a_damaged_value_is_replaced(redis, start_worker, damage):
    start_worker(redis.url)
    (key,) = eventually(redis.client.keys)
    redis.client.set(key, damage(redis.client.get(key)))
    assert [start_worker(redis.url) for _ in range(2)] == ["damaged", "hit"]


def test_a_value_under_the_wrong_key_is_not_believed(redis, start_worker):
    start_worker(redis.url)
    start_worker(redis.url, runtime=Runtime.TORCHSCRIPT, vectors=VECTORS + 1)
    one, other = redis.client.keys()
    values = redis.client.mget(one, other)
    redis.client.mset({one: values[1], other: values[0]})
    assert start_worker(redis.url) == "damaged"


def test_a_value_of_another_type_is_replaced(redis, start_worker):
    start_worker(redis.url)
    (key,) = eventually(redis.client.keys)
    redis.client.pipeline().delete(key).lpush(key, "item").execute()
    assert [start_worker(redis.url) for _ in range(2)] == ["miss", "hit"]


def test_a_silent_redis_is_given_up_on(redis, start_worker):
    redis.process.send_signal(signal.SIGSTOP)
    assert start_worker(redis.url) == "unavailable"


def test_a_full_redis_changes_nothing(redis, start_worker):
    redis.client.config_set("maxmemory", 1)
    assert [start_worker(redis.url) for _ in range(2)] == ["miss", "miss"]


def test_redis_may_be_down_or_restarted(start_worker):
    port = free_port()
    for _ in range(2):
        assert start_worker(f"redis://127.0.0.1:{port}") == "unavailable"
        with redis_server(port) as redis:
            assert [start_worker(redis.url) for _ in range(2)] == ["miss", "hit"]


def test_a_refused_password_is_not_logged(redis, start_worker, caplog):
    redis.client.config_set("requirepass", "right")
    assert start_worker(redis.url.replace("//", "//:hunter2@")) == "unavailable"
    assert caplog.records
    assert "hunter2" not in str([vars(record) for record in caplog.records])
