"""Workers on a Dask cluster."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from distributed import Client, KilledWorker, Security
from distributed.comm.addressing import get_address_host_port

from notecoder.bulk.note import Note
from notecoder.bulk.options import Models, Options
from notecoder.bulk.output_rows import OutputRows
from notecoder.bulk.workers.dask_encryption import decrypt, encrypt, new_key
from notecoder.bulk.workers.dask_tasks import RunContext, code_on_worker, hold_context
from notecoder.bulk.workers.protocol import WorkerDied
from notecoder.errors import UserError

_SECONDS_BETWEEN_COUNTS = 5
_LOST = "The connection to the Dask scheduler was lost."


class Cluster:
    def __init__(self, client: Client, models: Models, options: Options, first: str) -> None:
        self._client, self._key = client, new_key()
        self._models, self._options = models, options
        self._executor = client.get_executor(pure=False)
        self._count, self._count_expires = 0, 0.0
        self._contexts: dict[str, Any] = {}  # Dask's futures, by code system.
        self._context_for(first)

    def _context_for(self, code_system: str) -> Any:
        if code_system not in self._contexts:
            context = RunContext(self._models[code_system], self._options, self._key)
            with warnings.catch_warnings(action="ignore"):  # That the task is large.
                self._contexts[code_system] = self._client.submit(hold_context, context, pure=False)
        return self._contexts[code_system]

    def count(self) -> int:
        """Asked again now and then, as workers come and go."""
        if time.monotonic() > self._count_expires:
            with self._connected():
                self._count = len(self._client.nthreads())
            self._count_expires = time.monotonic() + _SECONDS_BETWEEN_COUNTS
        return self._count

    def submit(self, notes: list[Note]) -> Callable[[], OutputRows]:
        reply_key = new_key()
        # The files are read here, since the workers may not see them.
        task = encrypt(([note.loaded() for note in notes], reply_key), self._key)
        with self._connected(), warnings.catch_warnings(action="ignore"):
            contexts = [self._context_for(name) for name in {note.code_system for note in notes}]
            future = self._executor.submit(code_on_worker, contexts, task)
        return partial(self._result, future, reply_key)

    def _result(self, future: Future[bytes | str], key: bytes) -> OutputRows:
        # A future is never settled if the scheduler goes while its result is being fetched.
        while not wait([future], timeout=1).done:
            self._check_connection()
        try:
            result = future.result()
        except KilledWorker:
            raise WorkerDied from None
        except CancelledError:
            raise UserError(_LOST) from None
        except Exception as error:  # Raised before any note was read, so it is safe to show.
            raise UserError(f"A Dask worker failed: {type(error).__name__}: {error}") from None
        if isinstance(result, str):
            raise UserError(f"A Dask worker cannot load the model. {result}")
        coded: OutputRows = decrypt(result, key)
        return coded

    def _check_connection(self) -> None:
        is_cancelled = any(context.cancelled() for context in self._contexts.values())
        if self._client.status != "running" or is_cancelled:
            raise UserError(_LOST)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        self._check_connection()
        try:
            yield
        except (OSError, CancelledError):
            raise UserError(_LOST) from None


@contextmanager
def cluster(address: str, models: Models, options: Options, first: str) -> Iterator[Cluster]:
    _check_address(address)
    # It would print a traceback for each failure that is reported here in a sentence.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, set_as_default=False)
    except (OSError, RuntimeError) as error:
        raise UserError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        _check_releases(client)
        yield Cluster(client, models, options, first)


def _check_address(address: str) -> None:
    """A client that fails for either of these causes hangs for a minute at exit."""
    try:
        get_address_host_port(address)
    except (ValueError, NotImplementedError):
        raise UserError("Write the address as tcp://HOST:PORT or tls://HOST:PORT.") from None
    if address.startswith("tls:") and not Security().get_connection_args("client")["ssl_context"]:
        raise UserError("tls:// needs certificates in Dask's settings, under distributed.comm.tls.")


def _check_releases(client: Client) -> None:
    """The rules are code, so another release may give other codes from the same bundle."""
    ours = version("notecoder")
    try:
        theirs = {client.run_on_scheduler(version, "notecoder")}
        theirs.update(client.run(version, "notecoder").values())
    except PackageNotFoundError:
        theirs = set()
    if theirs != {ours}:
        raise UserError(f"The Dask scheduler and every worker need notecoder {ours} installed.")
