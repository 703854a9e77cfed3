import asyncio
import threading

import pytest

from notecoder.runtime.stages import stage
from notecoder.runtime.work_queue import QueueFull, WorkQueue


def queue_of(size, on_stages=lambda seconds: None):
    return WorkQueue(size, threads=1, on_depth=lambda depth: None, on_stages=on_stages)


def test_jobs_run_in_order_off_the_event_loop():
    async def scenario():
        return await queue_of(1).submit([lambda: "first", threading.get_ident, lambda: "last"])

    first, thread, last = asyncio.run(scenario())
    assert (first, last) == ("first", "last")
    assert thread != threading.get_ident()


def test_a_full_queue_refuses_work_until_it_has_room():
    async def scenario():
        queue, release = queue_of(2), threading.Event()
        held = queue.submit([release.wait, release.wait])
        try:
            with pytest.raises(QueueFull):
                queue.submit([int])
        finally:
            release.set()
        await held
        return await queue.submit([int])

    assert asyncio.run(scenario()) == [0]


def test_cancelled_jobs_never_run_and_give_up_their_places():
    async def scenario():
        queue, release, ran = queue_of(3), threading.Event(), []
        held = queue.submit([release.wait])
        dropped = queue.submit([lambda: ran.append("dropped")] * 2)
        dropped.cancel()
        await asyncio.gather(dropped, return_exceptions=True)
        depth = queue.depth
        release.set()
        await asyncio.gather(held, queue.submit([lambda: ran.append("kept")]))
        return depth, ran

    assert asyncio.run(scenario()) == (1, ["kept"])


def test_a_failed_job_raises_and_gives_up_its_place():
    async def scenario():
        queue = queue_of(1)
        with pytest.raises(ZeroDivisionError):
            await queue.submit([lambda: 1 / 0])
        return queue.depth

    assert asyncio.run(scenario()) == 0


def test_each_job_reports_its_own_stages():
    def staged():
        with stage("read"):
            pass

    async def scenario():
        await queue_of(2, reports.append).submit([staged, int])

    reports = []
    asyncio.run(scenario())
    assert [set(report) for report in reports] == [{"queue", "read"}, {"queue"}]
