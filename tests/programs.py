"""Real programs, such as Redis and Prometheus, for the tests, where they are installed."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

import pytest
import redis

T = TypeVar("T")
ONLY_ICD9 = ("--only-code-system", "icd9cm")  # A service starts in half the time.


def program(name: str, package: str, *, conda: bool = False) -> str:
    if not shutil.which(name):
        stop = pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip
        how = "From conda-forge: micromamba" if conda else "On Debian or Ubuntu: sudo apt-get"
        stop(f"{name} is missing. {how} install {package}")
    return name


def eventually(condition: Callable[[], T]) -> T:
    give_up = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.02)
    return result


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listening(port: int) -> bool:
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextmanager
def server(command: list[str], port: int) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: listening(port) or process.poll() is not None)
            assert process.poll() is None, f"{command[0]} did not start."
            yield process
        finally:
            process.kill()


@dataclass(frozen=True)
class RedisServer:
    url: str
    process: subprocess.Popen
    client: redis.Redis


@contextmanager
def redis_server(port: int | None = None) -> Iterator[RedisServer]:
    port = port or free_port()
    command = [program("redis-server", "redis-server"), "--bind", "127.0.0.1", "--save", ""]
    url = f"redis://127.0.0.1:{port}"
    with server([*command, "--port", str(port)], port) as process, redis.from_url(url) as client:
        yield RedisServer(url, process, client)
