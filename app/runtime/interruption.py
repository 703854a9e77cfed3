"""Lets long work stop when nobody waits for its answer."""

import threading
import time
from collections.abc import Callable
from contextvars import ContextVar

# Set by whoever runs the work. It raises if the work is to stop.
on_stopping_point: ContextVar[Callable[[], None]] = ContextVar("stop", default=lambda: None)
_elsewhere = threading.local()


def stopping_point() -> None:
    """Call between the steps of any work that grows with its input, every 50 ms or sooner."""
    on_stopping_point.get()()


def count_as_work(seconds: float) -> None:
    """For time spent waiting on another process, in which this thread serves nobody else."""
    _elsewhere.seconds = getattr(_elsewhere, "seconds", 0.0) + seconds


def work_seconds() -> float:
    """This thread's CPU time, and all that it has counted as work."""
    return time.thread_time() + getattr(_elsewhere, "seconds", 0.0)
