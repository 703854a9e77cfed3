"""What the largest legal requests cost a worker: python -m benchmarks.limits [KIND...]

Memory is read from /proc, so it needs Linux.
"""

import argparse
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection
from statistics import median
from urllib.parse import urlsplit

import psutil

from benchmarks.largest_requests import KINDS, Kind
from benchmarks.load import megabytes
from benchmarks.load_clients import Caller, call_of
from benchmarks.load_notes import note_of
from benchmarks.service import RunningService, running_service

_CROWD = "crowd"
_CROWD_DEADLINE = 15
# CPU time is counted in hundredths of a second, so a short request is repeated.
_LEAST_CPU_SECONDS = 1
_USUAL = call_of(note_of(400))


def _status_of(service: RunningService, kind: Kind, body: bytes) -> int:
    with closing(HTTPConnection(urlsplit(service.url).netloc)) as connection:
        connection.request("POST", kind.route, body, {"Content-Type": kind.media_type})
        reply = connection.getresponse()
        answer = reply.read()
    if reply.status not in (200, 429, 503):
        raise RuntimeError(f"The request is not legal: {answer!r}")
    return reply.status


def _cpu_seconds(service: RunningService, kind: Kind, body: bytes) -> tuple[float, bool]:
    """For one request, and whether it was answered before its deadline."""
    worker, statuses = psutil.Process(service.worker_pids[0]), []
    before, spent = sum(worker.cpu_times()[:2]), 0.0
    while spent < _LEAST_CPU_SECONDS:
        statuses.append(_status_of(service, kind, body))
        spent = sum(worker.cpu_times()[:2]) - before
    return spent / len(statuses), set(statuses) == {HTTPStatus.OK}


def cost(name: str) -> str:
    kind = KINDS[name]
    tenth, largest = (kind.body(share).encode() for share in (0.1, 1))
    with running_service("--device", "cpu") as service:
        small, _ = _cpu_seconds(service, kind, tenth)
        large, answered = _cpu_seconds(service, kind, largest)
        (peak,) = megabytes(service, "VmHWM")
    ratio = f"{large / small:.1f}" if answered else "Deadline"
    return f"| {name} | {len(largest):,} | {small:.2f} | {large:.2f} | {ratio} | {peak} |"


def crowd() -> str:
    """Two of every kind at once, while one caller sends usual notes."""
    requests = [(kind, kind.body(1).encode()) for kind in KINDS.values()] * 2
    with (
        running_service("--device", "cpu", "--deadline", str(_CROWD_DEADLINE)) as service,
        ThreadPoolExecutor(len(requests)) as senders,
    ):
        caller, busy = Caller(service.url), []
        alone = [caller.seconds(_USUAL) for _ in range(20)]
        huge = [senders.submit(_status_of, service, *request) for request in requests]
        while not all(request.done() for request in huge):
            busy.append(caller.seconds(_USUAL))
            time.sleep(0.2)
        worker = psutil.Process(service.worker_pids[0])
        time.sleep(0.5)
        still_working = worker.cpu_percent(interval=1)
        (peak,) = megabytes(service, "VmHWM")
    return (
        f"A 400-word note: median {median(alone) * 1000:.0f} ms alone. Beside {len(huge)} huge "
        f"requests, median {median(busy) * 1000:.0f} ms and slowest {max(busy) * 1000:.0f} ms.\n"
        f"They got {dict(Counter(request.result() for request in huge))}. The worker peaked at "
        f"{peak} MB, and after their last reply used {still_working:.0f}% of a core."
    )


def main() -> None:
    parts = [*KINDS, _CROWD]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", help=f"Any of {', '.join(parts)}. Default: all.")
    chosen = parser.parse_args().kinds or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"no such kind: {', '.join(unknown)}")
    print("| Kind | Bytes | CPU seconds, a tenth | CPU seconds, largest | Ratio | Peak MB |")
    print("|---|---|---|---|---|---|")
    for name in chosen:
        print(f"\n{crowd()}" if name == _CROWD else cost(name), flush=True)


if __name__ == "__main__":
    main()
