"""What the routes of one worker share: its models, its queue and its metrics."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from fastapi import HTTPException, Request

from notecoder.api.errors import CALLER_LEFT, RETRY_SOON, NotServed, queue_full
from notecoder.api.metrics import Metrics
from notecoder.coding.coder import Coder
from notecoder.coding.search import CodeSearch
from notecoder.replies import ModelIdentity
from notecoder.runtime.bundle import Task
from notecoder.runtime.devices import CPU
from notecoder.runtime.work_queue import QueueFull, WorkQueue
from notecoder.settings import Settings
from notecoder.thoughts.classifier import ThoughtClassifier

T = TypeVar("T")

# On a CPU more threads would only fight for the GIL. On a GPU, some read while others wait for it.
_GPU_THREADS = 4


@dataclass(frozen=True)
class Models:
    coders: Mapping[str, Coder]  # By code system, with the default one first.
    classifier: ThoughtClassifier
    searches: Mapping[str, CodeSearch]
    device: str

    @property
    def default_system(self) -> str:
        return next(iter(self.coders))

    def coder_for(self, code_system: str | None) -> Coder:
        if coder := self.coders.get(code_system or self.default_system):
            return coder
        raise NotServed(f"code_system: This service has loaded only {self.default_system}.")

    @property
    def identities(self) -> dict[Task, ModelIdentity]:
        return {"coding": self.coder_for(None).identity, "thoughts": self.classifier.identity}


class Service:
    def __init__(self, settings: Settings, worker: int = 0) -> None:
        self.settings = settings
        self.worker = worker
        self.metrics = Metrics()
        self.stopping = False
        self._started: tuple[Models, WorkQueue] | None = None

    def start(self, models: Models) -> None:
        threads = 1 if models.device == CPU else _GPU_THREADS
        size, metrics = self.settings.queue_size, self.metrics
        metrics.worker_started(models.identities, self.settings.runtime, models.device, size)
        for code_system, coder in models.coders.items():
            metrics.code_system_loaded(code_system, coder.identity)
        self._started = models, WorkQueue(size, threads, metrics.queued, metrics.stages_timed)

    @property
    def busy(self) -> bool:
        return self._started is not None and self._started[1].depth > 0

    @property
    def models(self) -> Models:
        return self._loaded()[0]

    def check_ready(self) -> None:
        self._loaded()
        if self.stopping:
            raise HTTPException(503, "The service is shutting down.", RETRY_SOON)

    async def run(self, request: Request, job: Callable[[], T]) -> T:
        return (await self.run_all(request, [job]))[0]

    async def run_all(self, request: Request, jobs: Sequence[Callable[[], T]]) -> list[T]:
        """Off the event loop. The jobs stop when the caller leaves or time runs out."""
        self.check_ready()
        results = asyncio.create_task(self._loaded()[1].run(jobs, len(await request.body())))
        departure = asyncio.create_task(_departure(request))
        departure.add_done_callback(lambda _: results.cancel())
        try:
            return await results
        except QueueFull:
            raise queue_full() from None
        except asyncio.CancelledError:
            if departure.done():
                raise HTTPException(CALLER_LEFT, "The caller left.") from None
            raise
        finally:
            departure.cancel()

    def _loaded(self) -> tuple[Models, WorkQueue]:
        if self._started is None:
            raise HTTPException(503, "The models are still loading.", RETRY_SOON)
        return self._started


async def _departure(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
