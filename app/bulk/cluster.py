"""Workers on a Dask cluster."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from functools import partial
from importlib.metadata import PackageNotFoundError, version

from distributed import Client, KilledWorker, Security
from distributed.comm.addressing import get_address_host_port

from notecoder.bulk.cluster_work import Shared, code_on_worker, share
from notecoder.bulk.job import Coded, Model, Note, Options, WorkerDied
from notecoder.bulk.sealing import new_key, seal, unseal
from notecoder.errors import UserError

_SECONDS_BETWEEN_COUNTS = 5
_LOST = "The connection to the Dask scheduler was lost."


class Cluster:
    def __init__(self, client: Client, model: Model, options: Options) -> None:
        shared = Shared(model, options)
        self._client, self._key = client, shared.key
        self._executor = client.get_executor(pure=False)
        self._count, self._count_expires = 0, 0.0
        with warnings.catch_warnings(action="ignore"):  # That the task is large.
            self._shared = client.submit(share, shared, pure=False)

    def count(self) -> int:
        """Asked again now and then, as workers come and go."""
        if time.monotonic() > self._count_expires:
            with self._connected():
                self._count = len(self._client.nthreads())
            self._count_expires = time.monotonic() + _SECONDS_BETWEEN_COUNTS
        return self._count

    def submit(self, notes: list[Note]) -> Callable[[], Coded]:
        reply_key = new_key()
        # The files are read here, since the workers may not see them.
        task = seal(([note.loaded() for note in notes], reply_key), self._key)
        with self._connected(), warnings.catch_warnings(action="ignore"):
            future = self._executor.submit(code_on_worker, self._shared, task)
        return partial(self._result, future, reply_key)

    def _result(self, future: Future[bytes | str], key: bytes) -> Coded:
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
        coded: Coded = unseal(result, key)
        return coded

    def _check_connection(self) -> None:
        if self._client.status != "running" or self._shared.cancelled():
            raise UserError(_LOST)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        self._check_connection()
        try:
            yield
        except (OSError, CancelledError):
            raise UserError(_LOST) from None


@contextmanager
def cluster(address: str, model: Model, options: Options) -> Iterator[Cluster]:
    _check_address(address)
    # It would print a traceback for each failure that is reported here in a sentence.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, set_as_default=False)
    except (OSError, RuntimeError) as error:
        raise UserError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        _check_releases(client)
        yield Cluster(client, model, options)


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
