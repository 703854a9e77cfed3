"""Workers that are child processes, each fed through its own pipe by a thread.

In a ProcessPoolExecutor one death breaks every worker's task, can hang the pool if it comes
during a reply, and the parent's death leaves the workers running.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Lock

from notecoder.bulk.note import Note
from notecoder.bulk.options import Models, Options
from notecoder.bulk.output_rows import OutputRows
from notecoder.bulk.workers.coding import code_notes, loaded_on_demand
from notecoder.bulk.workers.protocol import WorkerDied
from notecoder.errors import UserError, cause_of

_spawn = multiprocessing.get_context("spawn")  # CUDA does not survive a fork.


class _Child:
    def __init__(self, models: Models, options: Options, first: str, number: int) -> None:
        self._arguments = models, options, first, number
        self._lock = Lock()
        self._stopped = False
        self._start()

    def _start(self) -> None:
        self._pipe, theirs = _spawn.Pipe()
        with theirs:
            self._process = _spawn.Process(
                target=_work, args=(theirs, *self._arguments), daemon=True
            )
            self._process.start()

    def wait_until_loaded(self) -> None:
        try:
            cause = self._pipe.recv()
        except (EOFError, OSError):
            cause = "A worker died while loading the model. It may have run out of memory."
        if cause:
            raise UserError(cause)

    def code(self, notes: list[Note]) -> OutputRows:
        with self._lock:
            if replaced := not self._stopped and not self._process.is_alive():
                self._start()
        if replaced:
            self.wait_until_loaded()
        try:
            self._pipe.send(notes)
            coded: OutputRows | str = self._pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            raise WorkerDied from None
        if isinstance(coded, str):
            raise UserError(coded)
        return coded

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._process.kill()
        self._process.join()


class Processes:
    def __init__(self, children: list[_Child], threads: ThreadPoolExecutor) -> None:
        self._count, self._threads = len(children), threads
        self._idle: SimpleQueue[_Child] = SimpleQueue()
        for child in children:
            child.wait_until_loaded()
            self._idle.put(child)

    def count(self) -> int:
        return self._count

    def submit(self, notes: list[Note]) -> Callable[[], OutputRows]:
        return self._threads.submit(self._code, notes).result

    def _code(self, notes: list[Note]) -> OutputRows:
        child = self._idle.get()
        try:
            return child.code(notes)
        finally:
            self._idle.put(child)


@contextmanager
def processes(count: int, models: Models, options: Options, first: str) -> Iterator[Processes]:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # A worker is one core's worth of work.
    children: list[_Child] = []
    threads = ThreadPoolExecutor(count)
    try:
        children.extend(_Child(models, options, first, number) for number in range(count))
        yield Processes(children, threads)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for child in children:
            child.stop()


def _work(pipe: Connection, models: Models, options: Options, first: str, number: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too.
    with suppress(EOFError, ConnectionError):  # The parent has gone.
        try:
            coder_for = loaded_on_demand(models, first, number)
        except (UserError, OSError) as error:
            pipe.send(cause_of(error))
            return
        pipe.send(None)
        while True:
            notes = pipe.recv()
            try:
                coded: OutputRows | str = code_notes(coder_for, options, notes)
            except (UserError, OSError) as error:  # A second system's model cannot be loaded.
                coded = cause_of(error)
            pipe.send(coded)
