"""Callers for the load benchmarks: one that waits its turn, and a crowd."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from http.client import HTTPConnection
from urllib.parse import urlsplit

import aiohttp
import numpy as np

Call = tuple[str, bytes]  # A route and a body.
_JSON = {"Content-Type": "application/json"}


def call_of(text: str, route: str = "/code-note") -> Call:
    return route, json.dumps({"text": text}).encode()


class Caller:
    """One connection, kept open, with as little client in the timing as Python allows."""

    def __init__(self, url: str) -> None:
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=120)

    def post(self, call: Call) -> bytes:
        self._connection.request("POST", *call, _JSON)
        reply = self._connection.getresponse()
        body = reply.read()
        if reply.status != 200:
            raise RuntimeError(f"The service answered {reply.status}: {body!r}")
        return body

    def seconds(self, call: Call) -> float:
        started = time.perf_counter()
        self.post(call)
        return time.perf_counter() - started


@dataclass
class Outcome:
    statuses: Counter[int] = field(default_factory=Counter)
    latencies: list[float] = field(default_factory=list)  # Of the 200s.
    health_latencies: list[float] = field(default_factory=list)
    seconds: float = 0

    def __str__(self) -> str:
        median, slow = np.percentile(self.latencies, [50, 99]) * 1000
        return (
            f"replies {dict(self.statuses)}, {self.statuses[200] / self.seconds:.0f} answered a "
            f"second, median {median:.0f} ms, 99th percentile {slow:.0f} ms, "
            f"slowest /health {max(self.health_latencies) * 1000:.0f} ms"
        )


def crowd(url: str, calls: Sequence[Call], clients: int) -> Outcome:
    """Each client sends its next call as soon as it has a reply, while another polls /health."""
    return asyncio.run(_crowd(url, iter(calls), clients))


async def _crowd(url: str, calls: Iterator[Call], clients: int) -> Outcome:
    outcome = Outcome()

    async def client(session: aiohttp.ClientSession) -> None:
        for route, body in calls:
            started = time.perf_counter()
            async with session.post(route, data=body, headers=_JSON) as reply:
                await reply.read()
            outcome.statuses[reply.status] += 1
            if reply.status == 200:
                outcome.latencies.append(time.perf_counter() - started)
            else:
                await asyncio.sleep(float(reply.headers.get("Retry-After", 0)))

    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as session:

        async def timed_clients() -> None:
            started = time.perf_counter()
            await asyncio.gather(*(client(session) for _ in range(clients)))
            outcome.seconds = time.perf_counter() - started

        running = asyncio.create_task(timed_clients())
        while not running.done():
            asked = time.perf_counter()
            async with session.get("/health", raise_for_status=True) as health:
                await health.read()
            outcome.health_latencies.append(time.perf_counter() - asked)
            await asyncio.sleep(0.1)
        await running
    return outcome
