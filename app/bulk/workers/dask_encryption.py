"""Keeps notes out of what Dask writes down. It is no substitute for TLS.

Dask logs the arguments of a task that fails, and may spill any result to disk. So both are
enciphered, each under a key that does not end up in the same place: a task's key is in another
task's result, and a result's key is inside its own encrypted task.
"""

import pickle
from typing import Any

from cryptography.fernet import Fernet

new_key = Fernet.generate_key


def encrypt(value: Any, key: bytes) -> bytes:
    return Fernet(key).encrypt(pickle.dumps(value))


def decrypt(encrypted: bytes, key: bytes) -> Any:
    return pickle.loads(Fernet(key).decrypt(encrypted))
