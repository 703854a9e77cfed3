"""Keeps notes out of what Dask writes down. It is no substitute for TLS.

Dask logs the arguments of a task that fails, and may spill any result to disk. So both are
enciphered, each under a key that does not end up in the same place: a task's key is in another
task's result, and a result's key is inside its own sealed task.
"""

import hashlib
import pickle
import secrets
from typing import Any

import numpy as np

_KEY_BYTES = 32


def new_key() -> bytes:
    return secrets.token_bytes(_KEY_BYTES)


def seal(value: Any, key: bytes) -> bytes:
    nonce = new_key()
    return nonce + _cipher(pickle.dumps(value), key + nonce)


def unseal(sealed: bytes, key: bytes) -> Any:
    return pickle.loads(_cipher(sealed[_KEY_BYTES:], key + sealed[:_KEY_BYTES]))


def _cipher(data: bytes, secret: bytes) -> bytes:
    """SHAKE-256 as a stream cipher, which is its own inverse."""
    stream = hashlib.shake_256(secret).digest(len(data))
    return (np.frombuffer(data, np.uint8) ^ np.frombuffer(stream, np.uint8)).tobytes()
