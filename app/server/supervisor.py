"""Holds the socket, starts the workers, and replaces any that dies.

uvicorn's own supervisor cannot tell a worker its number, which picks its GPU, nor say why one
failed to start, nor clear a dead one's gauges.
"""

import ipaddress
import logging
import multiprocessing
import os
import signal
import socket
import tempfile
import time
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from prometheus_client.multiprocess import mark_process_dead

from notecoder.errors import UserError
from notecoder.server.logs import start_logging
from notecoder.settings import Settings

# A worker is one core's worth of work. Threads inside its libraries would only spin.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
_SECONDS_BEFORE_REPLACING = 1
_SECONDS_TO_EXIT = 5
_READY = "notecoder is ready at %s (its API is described at %s/docs). Ctrl-C stops it."
_spawn = multiprocessing.get_context("spawn")  # CUDA does not survive a fork.
_log = logging.getLogger("notecoder")


def supervise(settings: Settings) -> None:
    """Returns after SIGTERM or Ctrl-C, once the workers have finished what they had accepted."""
    start_logging()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _listen(settings) as listener, tempfile.TemporaryDirectory(prefix="notecoder-") as folder:
        # Workers read these as they import their libraries. A new folder holds no old counts.
        os.environ.update({**_ONE_THREAD, **os.environ, "PROMETHEUS_MULTIPROC_DIR": folder})
        workers = _Workers(settings, listener)
        try:
            with suppress(KeyboardInterrupt):
                url = _announce(listener, settings)
                workers.start()
                _log.info(_READY, url, url, extra={"event": "ready", "url": url})
                while True:
                    workers.replace_next_to_die()
        finally:
            workers.stop()


class _Workers:
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self._settings = settings
        self._listener = listener
        self._processes: dict[int, BaseProcess] = {}

    def start(self) -> None:
        pipes = [_spawn.Pipe(duplex=False) for _ in range(self._settings.workers)]
        for number, (_, report) in enumerate(pipes):
            with report:
                self._launch(number, report)
        for outcome, _ in pipes:
            try:
                cause = outcome.recv()
            except EOFError:
                cause = "A worker died while loading the models. It may have run out of memory."
            if cause:
                raise UserError(cause)

    def replace_next_to_die(self) -> None:
        ended = wait([process.sentinel for process in self._processes.values()])
        dead = {number: p for number, p in self._processes.items() if p.sentinel in ended}
        for number, process in dead.items():
            process.join()
            mark_process_dead(process.pid)
            details = {"event": "worker_died", "worker": number, "exit_code": process.exitcode}
            _log.error("Worker %d died, and is being replaced.", number, extra=details)
        time.sleep(_SECONDS_BEFORE_REPLACING)  # In case it dies at every start.
        for number in dead:
            self._launch(number, None)

    def stop(self) -> None:
        for again in (signal.SIGTERM, signal.SIGINT):
            signal.signal(again, signal.SIG_IGN)
        self._listener.close()
        for process in self._processes.values():
            process.terminate()
        give_up = time.monotonic() + self._settings.deadline + _SECONDS_TO_EXIT
        for process in self._processes.values():
            process.join(max(give_up - time.monotonic(), 0))
            process.kill()
        _log.info("Stopped.", extra={"event": "stopped"})

    def _launch(self, number: int, report: Connection | None) -> None:
        process = _spawn.Process(
            target=_work, args=(self._settings, number, self._listener, report)
        )
        process.start()
        self._processes[number] = process


def _work(
    settings: Settings, number: int, listener: socket.socket, report: Connection | None
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the supervisor too.
    from notecoder.server.worker import Worker  # Only workers pay for the service's imports.

    start_logging()
    Worker(settings, number, report).work(listener)


def _listen(settings: Settings) -> socket.socket:
    address = settings.host, settings.port
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        raise UserError(f"Cannot listen: {error.strerror}.") from None


def _announce(listener: socket.socket, settings: Settings) -> str:
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    _log.info("Loading the models.", extra={"event": "listening", "url": url})
    if not settings.api_keys and not ipaddress.ip_address(host).is_loopback:
        warning = "Anyone who can reach this address can use it. Set NOTECODER_API_KEYS."
        _log.warning(warning, extra={"event": "no_api_keys"})
    return url
