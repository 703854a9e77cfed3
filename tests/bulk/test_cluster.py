"""A real Dask scheduler and two worker processes, on loopback."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import dask
import pytest
from distributed import Client

from benchmarks.service import clean_environment
from notecoder.runtime.bundle import DEFAULT_MODELS
from tests.bulk.archives import MARKER, ending, lines_of, started, wait_for_rows
from tests.programs import eventually, free_port, listening

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# The fullest log, and every result spilled to disk, uncompressed.
CARELESS = {
    "DASK_LOGGING__DISTRIBUTED": "debug",
    "DASK_DISTRIBUTED__WORKER__MEMORY__TARGET": "0.000000001",
    "DASK_DISTRIBUTED__WORKER__MEMORY__SPILL_COMPRESSION": "False",
}
# For `client.run(eval, ...)`, as the workers cannot import this file.
WORK = "__import__('importlib').import_module('notecoder.bulk.workers.dask_tasks')"
LOADS = f"{WORK}._coder.cache_info().misses"


@dataclass(frozen=True)
class Cluster:
    address: str
    folder: Path  # All that the cluster writes.
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]
    client: Client

    def files(self, pattern="*"):
        contents = []
        for path in self.folder.rglob(pattern):
            with suppress(OSError):
                contents.append(path.read_bytes())
        return contents

    def has_written(self, text):
        return any(text.encode() in content for content in self.files())


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Shared, so the tests that harm it come last."""
    folder, port = tmp_path_factory.mktemp("cluster"), free_port()
    address = f"tcp://127.0.0.1:{port}"
    environment = clean_environment(CARELESS | {"TMPDIR": str(folder)})
    with ExitStack() as stack:
        log = stack.enter_context((folder / "dask.log").open("ab"))

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", str(port))
        flags = ["--no-nanny", "--nthreads", "1", "--memory-limit", "4GB"]
        workers = [start("worker", address, *flags) for _ in range(2)]
        eventually(lambda: listening(port))
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=60)
        yield Cluster(address, folder, scheduler, workers, client)


def test_a_missing_extra_prints_how_to_install_it(code, monkeypatch):
    monkeypatch.delitem(sys.modules, "notecoder.bulk.workers.dask_client", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[cluster]"' in code("a.txt", "--dask", "127.0.0.1:1").status


def test_a_scheduler_that_is_not_there_is_named(code, long_table):
    with dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        ended = code(long_table, "--dask", f"127.0.0.1:{free_port()}")
    assert "Cannot reach a Dask scheduler at 127.0.0.1" in ended.status


def test_workers_need_none_of_the_clients_files(code, cluster):
    """The paths are relative, and the workers run in another folder."""
    shutil.copytree(DEFAULT_MODELS / "coding", "model")
    (cluster.folder / "model").mkdir()
    (cluster.folder / "model/manifest.json").write_text(json.dumps({"name": "another"}))
    Path("a.txt").write_text("DIAGNOSIS: Infection by Oropouche virus.")
    Path("codes.csv").write_text("code,title,parent\n079.84,Oropouche virus infection,079.8\n")
    arguments = ["a.txt", "gone.txt", "--coding-model", "model", "--extra-codes", "codes.csv"]
    ended = code(*arguments, "--dask", cluster.address)
    assert ended.rows == code(*arguments).rows
    assert "079.84" in ended.stdout
    Path("codes.csv").write_text("nothing\n")
    assert " codes.csv: found no header" in code(*arguments, "--dask", cluster.address).status


def test_a_task_that_fails_does_not_log_its_notes(code, cluster):
    Path("a.txt").write_text(MARKER)
    cluster.client.run(exec, f"work = {WORK}; work.kept, work._loading = work._loading, None")
    try:
        assert "A Dask worker failed" in code("a.txt", "--dask", cluster.address).status
    finally:
        cluster.client.run(exec, f"work = {WORK}; work._loading = work.kept")
    assert cluster.has_written("Compute Failed")
    assert not cluster.has_written(MARKER)


def test_dask_gives_the_http_replies_though_a_worker_is_killed(
    cluster, long_table, replies, tmp_path
):
    once_each = {worker: loads + 1 for worker, loads in cluster.client.run(eval, LOADS).items()}
    out = tmp_path / "out.jsonl"
    with started(long_table, "--dask", cluster.address, "--out", out) as process:
        wait_for_rows(process, out)
        process.send_signal(signal.SIGSTOP)  # So that results wait on the workers' disks.
        eventually(lambda: cluster.client.run(eval, LOADS) == once_each)
        eventually(lambda: any(cluster.files("code_on_worker*")))
        assert not cluster.has_written(MARKER)
        assert out.read_bytes().count(b"\n") < len(replies)
        cluster.workers[0].kill()
        process.send_signal(signal.SIGCONT)
        assert ending(process)[0] == 0
    assert lines_of(out) == replies
    assert MARKER in out.read_text(encoding="utf-8")
    (survivor,) = cluster.client.run(eval, LOADS).items()
    assert survivor in once_each.items()
    assert not cluster.has_written(MARKER)


def test_losing_the_scheduler_stops_the_run(cluster, long_table, tmp_path):
    out = tmp_path / "out.jsonl"
    cluster.client.close()
    with started(long_table, "--dask", cluster.address, "--out", out) as process:
        wait_for_rows(process, out)
        cluster.scheduler.kill()
        status, stderr = ending(process)
    assert status == 1
    assert "Add --resume" in stderr
    assert "scheduler was lost" in stderr
