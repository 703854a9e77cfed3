"""A bounded line of jobs, run in order of arrival on threads beside the event loop."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from notecoder.runtime.stages import timed_stages

T = TypeVar("T")


class QueueFull(Exception):
    pass


class WorkQueue:
    """Used from one event loop, so its count needs no lock."""

    def __init__(
        self,
        size: int,
        threads: int,
        on_depth: Callable[[int], None],
        on_stages: Callable[[Mapping[str, float]], None],
    ) -> None:
        self.depth = 0  # Jobs waiting or running.
        self._size = size
        self._threads = ThreadPoolExecutor(threads, "work")
        self._on_depth = on_depth
        self._on_stages = on_stages

    def submit(self, jobs: Sequence[Callable[[], T]]) -> asyncio.Future[list[T]]:
        """Takes all the jobs or none. Cancelling the future drops those that have not started.

        One free place is enough, or a batch could be refused for ever.
        """
        if self.depth >= self._size:
            raise QueueFull
        loop, queued_at = asyncio.get_running_loop(), time.perf_counter()
        futures = [loop.run_in_executor(self._threads, self._timed, job, queued_at) for job in jobs]
        self._count(len(futures))
        for future in futures:
            future.add_done_callback(lambda _: self._count(-1))
        return asyncio.gather(*futures)

    def _count(self, change: int) -> None:
        self.depth += change
        self._on_depth(self.depth)

    def _timed(self, job: Callable[[], T], queued_at: float) -> T:
        with timed_stages() as seconds:
            seconds["queue"] = time.perf_counter() - queued_at
            result = job()
        self._on_stages(seconds)
        return result
