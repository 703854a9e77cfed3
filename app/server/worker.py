"""One worker process: loads the models, serves the shared socket, and drains when told to stop."""

import asyncio
import logging
import multiprocessing
import socket
import threading
from multiprocessing.connection import Connection

import uvicorn

from notecoder.api.service import Service
from notecoder.coders import loading_until_exit
from notecoder.errors import UserError, cause_of
from notecoder.main import app_for, load_models
from notecoder.settings import Settings

# Longer than the minute for which proxies reuse a connection, or they meet one just as it closes.
_KEEP_ALIVE_SECONDS = 75
# One worker often accepts a client's whole pool. Reconnecting now and then deals it out again.
_SHARED_CONNECTION_SECONDS = 2
_log = logging.getLogger("notecoder")


class Worker(uvicorn.Server):
    def __init__(self, settings: Settings, number: int, report: Connection | None) -> None:
        """`report` is sent None once the worker is ready, or else the cause of its failure."""
        self._service = Service(settings, number)
        self._report = report
        config = uvicorn.Config(
            app_for(self._service),
            log_config=None,
            # The access log and the WebSocket handshake's would both hold the path and the query.
            access_log=False,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            limit_connection_max_age=_SHARED_CONNECTION_SECONDS if settings.workers > 1 else None,
            timeout_graceful_shutdown=int(settings.deadline) + 1,
        )
        super().__init__(config)

    def work(self, listener: socket.socket) -> None:
        threading.Thread(target=self._follow_supervisor, daemon=True).start()
        if self._service.settings.workers == 1:
            threading.Thread(target=self._load, daemon=True).start()
        else:
            # Answering 503 while it loads would take callers from the workers that are ready.
            self._load()
        if not self.should_exit:
            self.run([listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Stays reachable while it drains, so that /health answers and new work is told 503."""
        self._service.stopping = True
        if self._service.busy:
            _log.info("Finishing the accepted requests.", extra={"event": "draining"})
        while self._service.busy and not self.force_exit:
            await asyncio.sleep(0.05)
        await super().shutdown(sockets)

    def _load(self) -> None:
        try:
            with loading_until_exit():
                models = load_models(self._service)
        except (UserError, OSError) as error:
            self._fail(cause_of(error))
        except Exception as fault:
            _log.exception("Loading failed.", extra={"event": "fault"})
            # No note has been read yet, so the message is safe to show.
            self._fail(f"The models cannot be loaded: {type(fault).__name__}: {fault}")
        else:
            self._service.start(models)
            worker = self._service.worker
            details = {"event": "worker_ready", "worker": worker, "device": models.device}
            _log.info("Worker %d is ready on %s.", worker, models.device, extra=details)
            if self._report:
                self._report.send(None)

    def _fail(self, cause: str) -> None:
        if self._report:
            self._report.send(cause)
        else:
            _log.error("%s", cause, extra={"event": "worker_failed"})
        self.should_exit = True

    def _follow_supervisor(self) -> None:
        """A worker left behind by a killed supervisor would hold the port for ever."""
        if supervisor := multiprocessing.parent_process():
            supervisor.join()
            self.should_exit = True
