"""Lets long work stop when nobody waits for its answer."""

from collections.abc import Callable
from contextvars import ContextVar

# Set by whoever runs the work. It raises if the work is to stop.
on_stopping_point: ContextVar[Callable[[], None]] = ContextVar("stop", default=lambda: None)


def stopping_point() -> None:
    """Call between the steps of any work that grows with its input, every 50 ms or sooner."""
    on_stopping_point.get()()
