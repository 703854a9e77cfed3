import asyncio
import threading
import time
import weakref
from contextlib import suppress

import pytest

from notecoder.runtime.interruption import stopping_point
from notecoder.runtime.stages import stage
from notecoder.runtime.work_queue import USUAL_BYTES, QueueFull, WorkQueue

USUAL, HUGE = 2_000, 200_000


class LongJob:
    """Computes until it is released, and passes over any error as a batch does."""

    def __init__(self):
        self.begun, self.ended = threading.Semaphore(0), threading.Semaphore(0)
        self.release = threading.Event()
        self.steps = 0

    def __call__(self):
        self.begun.release()
        give_up = time.monotonic() + 60
        try:
            while not self.release.is_set() and time.monotonic() < give_up:
                self.steps += 1
                with suppress(Exception):
                    stopping_point()
        finally:
            self.ended.release()
        return "long"


@pytest.fixture
def long_job():
    yield (job := LongJob())
    job.release.set()


def queue_of(size, on_stages=lambda seconds: None):
    return WorkQueue(size, threads=1, on_depth=lambda depth: None, on_stages=on_stages)


async def submit(queue, jobs, size):
    task = asyncio.create_task(queue.run(jobs, size))
    await asyncio.sleep(0)
    return task


async def has(happened):
    assert await asyncio.to_thread(happened.acquire, timeout=30)


def test_a_requests_jobs_run_in_order_off_the_event_loop():
    jobs = [lambda: "first", threading.get_ident, lambda: "last"]
    first, thread, last = asyncio.run(queue_of(1).run(jobs, USUAL))
    assert (first, last) == ("first", "last")
    assert thread != threading.get_ident()


def test_a_batch_that_fills_the_queue_keeps_out_large_jobs_and_no_usual_one(long_job):
    async def scenario():
        queue = queue_of(2)
        batch = await submit(queue, [long_job] * 3, USUAL)
        with pytest.raises(QueueFull):
            await queue.run([int], USUAL_BYTES + 1)
        assert await queue.run([int], USUAL_BYTES) == [0]
        assert not batch.done()
        long_job.release.set()
        assert await batch == ["long"] * 3
        assert await queue.run([int], HUGE) == [0]

    asyncio.run(scenario())


@pytest.mark.parametrize("size", [USUAL, HUGE])
def test_a_running_job_stops_when_it_is_cancelled_and_those_behind_it_never_run(long_job, size):
    async def scenario():
        queue, ran = queue_of(3), []
        running = await submit(queue, [long_job], size)
        await has(long_job.begun)
        waiting = await submit(queue, [lambda: ran.append("dropped")], size)
        waiting.cancel()
        running.cancel()
        await has(long_job.ended)
        await queue.run([lambda: ran.append("kept")], size)
        return queue.depth, ran

    assert asyncio.run(scenario()) == (0, ["kept"])


def test_a_cancelled_job_lets_go_of_its_input_while_the_lane_is_still_busy(long_job):
    async def scenario():
        queue, dropped = queue_of(2), LongJob()
        running = await submit(queue, [long_job], HUGE)
        await has(long_job.begun)
        waiting, dropped = await submit(queue, [dropped], HUGE), weakref.ref(dropped)
        waiting.cancel()
        await asyncio.wait([waiting])
        del waiting
        assert dropped() is None
        running.cancel()

    asyncio.run(scenario())


def test_a_small_job_that_proves_costly_makes_way_and_still_ends(long_job):
    async def scenario():
        queue = queue_of(2)
        costly = await submit(queue, [long_job], USUAL)
        await has(long_job.begun)
        assert await queue.run([int], USUAL) == [0]
        assert not costly.done()
        long_job.release.set()
        assert await costly == ["long"]

    asyncio.run(scenario())


def test_a_smaller_job_passes_larger_ones_that_wait(long_job):
    async def scenario():
        queue, ran = queue_of(9), []
        tasks = [await submit(queue, [long_job], HUGE)]
        await has(long_job.begun)
        for size in (HUGE, HUGE + 1, USUAL_BYTES + 1):
            tasks.append(await submit(queue, [lambda size=size: ran.append(size)], size))
        long_job.release.set()
        await asyncio.gather(*tasks)
        return ran

    assert asyncio.run(scenario()) == [USUAL_BYTES + 1, HUGE, HUGE + 1]


def test_quick_work_that_never_lets_up_starves_no_large_job():
    async def scenario():
        queue, release = queue_of(2), threading.Event()
        steady = await submit(queue, [lambda: release.wait(60)], USUAL)
        await queue.run([release.set], HUGE)
        return await steady

    assert asyncio.run(scenario()) == [True]


def test_a_failed_job_raises_and_gives_up_its_place():
    queue = queue_of(1)
    with pytest.raises(ZeroDivisionError):
        asyncio.run(queue.run([lambda: 1 / 0, int], USUAL))
    assert queue.depth == 0


def test_each_job_reports_its_own_stages():
    def staged():
        with stage("read"):
            pass

    reports = []
    asyncio.run(queue_of(2, reports.append).run([staged, int], USUAL))
    assert [set(report) for report in reports] == [{"queue", "read"}, {"queue"}]
