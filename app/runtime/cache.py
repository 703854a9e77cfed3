"""Label vectors shared through Redis. Whatever Redis does, the answer is the same."""

import hashlib
import logging
import struct
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from typing import Any, Literal

import numpy as np

from notecoder.arrays import Array, Floats

Outcome = Literal["hit", "miss", "damaged", "unavailable"]

# Together under 2 seconds: the most that Redis may add to start-up.
_READ_SECONDS = 1.2
_WRITE_SECONDS = 0.5
_KEEP_SECONDS = 30 * 24 * 3600
# A value is a SHA-256 of the key and the rest, then rows and columns, then float32 numbers.
_DIGEST_BYTES = 32
_SHAPE = struct.Struct("<II")
_log = logging.getLogger("notecoder")


def cache_key(names: Iterable[str], arrays: Sequence[Array]) -> str:
    digest = hashlib.sha256(repr([*names, *((a.dtype.str, a.shape) for a in arrays)]).encode())
    for array in arrays:
        digest.update(array.tobytes())
    return f"notecoder:label-vectors:{digest.hexdigest()}"


class VectorCache:
    def __init__(self, url: str, on_lookup: Callable[[Outcome], None]) -> None:
        self._url = url
        self._on_lookup = on_lookup

    def get_or_compute(self, key: str, compute: Callable[[], Floats]) -> Floats:
        try:
            # MGET, unlike GET, takes a value of another type for a missing one.
            (value,) = self._ask(_READ_SECONDS, "MGET", key)
        except Exception as error:
            self._report("unavailable", error)
            return compute()
        if value is not None and (stored := _unpacked(key, value)) is not None:
            self._report("hit")
            return stored
        self._report("miss" if value is None else "damaged")
        vectors = compute()
        try:
            self._ask(_WRITE_SECONDS, "SET", key, _packed(key, vectors), "EX", _KEEP_SECONDS)
        except Exception as error:
            details = {"event": "label_cache_write", "cause": type(error).__name__}
            _log.warning("Redis has not confirmed storing the label vectors.", extra=details)
        return vectors

    def _ask(self, seconds: float, *command: str | bytes | int) -> Any:
        """In a thread, since socket timeouts bound neither a DNS lookup nor a trickling reply."""
        reply: Future[Any] = Future()

        def ask() -> None:
            try:
                reply.set_result(_execute(self._url, command))
            except Exception as error:
                reply.set_exception(error)

        threading.Thread(target=ask, name="redis", daemon=True).start()
        return reply.result(seconds)

    def _report(self, outcome: Outcome, error: Exception | None = None) -> None:
        self._on_lookup(outcome)
        level = logging.INFO if outcome in ("hit", "miss") else logging.WARNING
        # Only the error's kind, since its message may hold the URL's password.
        cause = {"cause": type(error).__name__} if error else {}
        details = {"event": "label_cache", "outcome": outcome, **cause}
        _log.log(level, "Label vectors in Redis: %s.", outcome, extra=details)


def _execute(url: str, command: Sequence[str | bytes | int]) -> Any:
    from redis import Redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    # The default retries and timeouts can hold a call for a minute.
    once = Retry(NoBackoff(), retries=0)
    with Redis.from_url(url, retry=once, socket_connect_timeout=2, socket_timeout=2) as client:
        return client.execute_command(*command)


def _packed(key: str, vectors: Floats) -> bytes:
    body = _SHAPE.pack(*vectors.shape) + vectors.astype("<f4").tobytes()
    return _digest(key, body) + body


def _unpacked(key: str, value: bytes) -> Floats | None:
    body = memoryview(value)[_DIGEST_BYTES:]
    if value[:_DIGEST_BYTES] != _digest(key, body):
        return None
    return np.frombuffer(body[_SHAPE.size :], "<f4").reshape(_SHAPE.unpack_from(body))


def _digest(key: str, body: bytes | memoryview) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(body)
    return digest.digest()
