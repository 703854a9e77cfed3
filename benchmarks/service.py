"""Runs a real `notecoder serve` on a free loopback port, for benchmarks and tests."""

import json
import os
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

NOTECODER = Path(sysconfig.get_path("scripts")) / "notecoder"
_PATIENCE_SECONDS = 120


@dataclass
class RunningService:
    process: subprocess.Popen[bytes]
    log_file: Path
    url: str = ""

    @property
    def pid(self) -> int:
        """The supervisor's. The models are in `worker_pids`."""
        return self.process.pid

    @property
    def worker_pids(self) -> list[int]:
        """The workers that have loaded their models and are still alive."""
        return [e["pid"] for e in self.events("worker_ready") if psutil.pid_exists(e["pid"])]

    def log(self) -> str:
        return self.log_file.read_text(encoding="utf-8")

    def events(self, name: str) -> list[dict[str, Any]]:
        whole_lines = self.log().split("\n")[:-1]
        entries = (json.loads(line) for line in whole_lines if line.startswith("{"))
        return [entry for entry in entries if entry.get("event") == name]

    def wait_for(self, event: str, times: int = 1) -> dict[str, Any]:
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while len(found := self.events(event)) < times:
            if self.process.poll() is not None or time.monotonic() > give_up:
                raise RuntimeError(f"The service never logged {event}:\n{self.log()}")
            time.sleep(0.02)
        return found[-1]


def clean_environment(variables: Mapping[str, str] | None = None) -> dict[str, str]:
    """The caller's own NOTECODER_* settings would change what is measured."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NOTECODER_")}
    return kept | dict(variables or {})


@contextmanager
def running_service(
    *flags: str, env: Mapping[str, str] | None = None, until: str = "ready"
) -> Iterator[RunningService]:
    """Yields once every worker is ready, or sooner with `until="listening"`."""
    with tempfile.TemporaryDirectory() as folder:
        log_file = Path(folder) / "service.log"
        with log_file.open("wb") as log:
            command = [str(NOTECODER), "serve", "--host", "127.0.0.1", "--port", "0", *flags]
            process = subprocess.Popen(command, stdout=log, stderr=log, env=clean_environment(env))
        try:
            service = RunningService(process, log_file)
            service.url = service.wait_for(until)["url"]
            yield service
        finally:
            process.terminate()
            process.wait(_PATIENCE_SECONDS)
