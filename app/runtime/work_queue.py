"""Bounded lines of jobs, run on threads beside the event loop.

Small jobs have a quick lane, and the slow lane pauses for them. Either drops a job that nobody
waits for, at its next stopping point if it is running.
"""

import asyncio
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from notecoder.runtime.interruption import on_stopping_point, work_seconds
from notecoder.runtime.stages import timed_stages

T = TypeVar("T")

USUAL_BYTES = 32_000  # About 5,000 words.
# Size only hints at cost. A small job that takes more CPU than this begins again in the slow lane.
_QUICK_SECONDS = 0.3
# Within a lane smaller jobs go first, but not for ever: a job yields to those that arrive a second
# later for each 10 KB that it is larger.
_BYTES_A_SECOND = 10_000
_LONGEST_YIELD_SECONDS = 20
_LONGEST_PAUSE_SECONDS = 0.25


class QueueFull(Exception):
    pass


class _Stopped(BaseException):
    """Not an Exception, so that a job's own handlers let it pass."""


class _NotQuick(BaseException):
    pass


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    arrived: float
    due: float
    # Left pending while the job runs, so that it can be cancelled to the last.
    outcome: Future[Any] = field(default_factory=Future)


class WorkQueue:
    """Used from one event loop. A job may be begun twice, so it must have no effect midway."""

    def __init__(
        self,
        size: int,
        threads: int,
        on_depth: Callable[[int], None],
        on_stages: Callable[[Mapping[str, float]], None],
    ) -> None:
        self._size = size
        self._quick = _Lane(threads, _leave_if_slow, lambda: on_depth(self.depth), on_stages)
        self._slow = _Lane(threads, self._give_way, lambda: on_depth(self.depth), on_stages)
        self._next_pause = 0.0

    @property
    def depth(self) -> int:
        """Jobs waiting or running."""
        return self._quick.depth + self._slow.depth

    async def run(self, jobs: Sequence[Callable[[], T]], body_bytes: int) -> list[T]:
        """Takes all of a request's jobs or none. Cancelling the call stops them.

        One free place is enough, or a batch could be refused for ever. Slow jobs take no place
        from quick ones.
        """
        usual = len(jobs) == 1 and body_bytes <= USUAL_BYTES
        if (self._quick.depth if usual else self.depth) >= self._size:
            raise QueueFull
        arrived = time.perf_counter()
        due = arrived + min(body_bytes / _BYTES_A_SECOND, _LONGEST_YIELD_SECONDS)
        if usual:
            with suppress(_NotQuick):
                return await self._quick.run([_Job(jobs[0], arrived, due)])
        return await self._slow.run([_Job(job, arrived, due) for job in jobs])

    def _give_way(self, _: float) -> None:
        """Sharing the GIL would slow a quick job many times over. This pauses for at most half of
        the time, so that steady quick work starves nothing."""
        if (paused := time.perf_counter()) >= self._next_pause:
            self._quick.empty.wait(_LONGEST_PAUSE_SECONDS)
            self._next_pause = 2 * time.perf_counter() - paused


def _leave_if_slow(cpu_seconds: float) -> None:
    if cpu_seconds > _QUICK_SECONDS:
        raise _NotQuick


class _Lane:
    def __init__(
        self,
        threads: int,
        at_stopping_point: Callable[[float], None],
        on_change: Callable[[], None],
        on_stages: Callable[[Mapping[str, float]], None],
    ) -> None:
        """`at_stopping_point` is given the CPU seconds that the running job has taken."""
        self.depth = 0
        self.empty = threading.Event()
        self.empty.set()
        self._threads = ThreadPoolExecutor(threads, "work")
        self._waiting: list[_Job] = []
        self._lock = threading.Lock()
        self._at_stopping_point = at_stopping_point
        self._on_change = on_change
        self._on_stages = on_stages

    async def run(self, jobs: list[_Job]) -> list[Any]:
        unfinished = len(jobs)
        self._count(unfinished)
        with self._lock:
            self._waiting += jobs
        for _ in jobs:
            self._threads.submit(self._take_turn)
        try:
            results = []
            for job in jobs:
                results.append(await asyncio.wrap_future(job.outcome))
                unfinished -= 1
                self._count(-1)
            return results
        finally:
            for job in jobs:
                job.outcome.cancel()
            with self._lock:  # At once, since each holds its request's body.
                self._waiting = [job for job in self._waiting if job not in jobs]
            self._count(-unfinished)

    def _count(self, change: int) -> None:
        self.depth += change
        (self.empty.clear if self.depth else self.empty.set)()
        self._on_change()

    def _take_turn(self) -> None:
        with self._lock:
            if not self._waiting:
                return
            self._waiting.remove(job := min(self._waiting, key=lambda job: job.due))
        with suppress(InvalidStateError):  # It was cancelled.
            try:
                job.outcome.set_result(self._result_of(job))
            except BaseException as error:
                # Or all that the job had built would wait in a cycle for the collector.
                traceback.clear_frames(error.__traceback__)
                job.outcome.set_exception(error)

    def _result_of(self, job: _Job) -> Any:
        started = work_seconds()

        def stopping_point() -> None:
            self._at_stopping_point(work_seconds() - started)
            if job.outcome.cancelled():
                raise _Stopped

        token = on_stopping_point.set(stopping_point)
        try:
            with timed_stages() as seconds:
                stopping_point()
                seconds["queue"] = time.perf_counter() - job.arrived
                result = job.work()
        finally:
            on_stopping_point.reset(token)
        self._on_stages(seconds)
        return result
