"""Prometheus metrics. Every label's values come from the code, never from a request."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from notecoder.coding.reply import CodedNote
from notecoder.replies import ModelIdentity
from notecoder.runtime.bundle import Task
from notecoder.runtime.cache import Outcome

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_CHARACTERS = (100, 300, 1_000, 2_000, 3_000, 5_000, 10_000, 20_000, 50_000, 200_000)
_COUNTS = (1, 2, 4, 8, 16, 32, 64)
_TENTHS = tuple(tenth / 10 for tenth in range(1, 11))


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._requests = self._counter("requests", "Replies.", "route", "status")
        self._seconds = self._histogram("request_seconds", "Time to reply.", _SECONDS, "route")
        self._stages = self._histogram("stage_seconds", "Time in a stage.", _SECONDS, "stage")
        self._depth = self._gauge("queue_depth", "Jobs waiting or running.", "livesum")
        self._capacity = self._gauge("queue_capacity", "Places in the queues.", "livesum")
        self._held = self._gauge("queue_bytes", "Bodies arriving or unanswered.", "livesum")
        self._batches = self._histogram("batch_size", "Items in a batch.", _COUNTS, "kind")
        self._cache = self._counter("label_cache_lookups", "Look-ups in Redis.", "outcome")
        self._workers = self._gauge("workers", "Ready workers.", "livesum", "runtime", "device")
        self._starts = self._counter("worker_starts", "Workers that became ready.")
        self._models = self._gauge(
            "model_info", "The models in use.", "livemax", "task", "name", "version"
        )
        self._systems = self._gauge(
            "code_system_info", "Each system's model.", "livemax", "code_system", "name", "version"
        )
        self._by_system = self._counter("code_system_notes", "Notes coded.", "code_system")
        self._outdated = self._counter("notes_code_set_outdated", "Notes past the last code set.")
        self._lengths = self._histogram("note_characters", "Length of notes.", _CHARACTERS)
        self._recommended = self._histogram(
            "recommended_codes", "Codes recommended for a note.", (0, *_COUNTS)
        )
        self._top_scores = self._histogram("top_score", "A note's best score.", _TENTHS)
        self._notes = self._counter("notes", "Notes coded.")
        self._empty = self._counter("notes_nothing_recommended", "Notes with no code recommended.")
        self._thoughts = self._counter("thoughts", "Thought records classified.")
        self._distorted = self._counter("thoughts_distorted", "Thoughts found distorted.")
        for outcome in get_args(Outcome):
            self._cache.labels(outcome)

    def exposition(self) -> bytes:
        """Under `notecoder serve`, the sum over all workers, whichever of them is asked."""
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        return generate_latest(MultiProcessCollector(None))

    def worker_started(
        self, models: Mapping[Task, ModelIdentity], runtime: str, device: str, queue_size: int
    ) -> None:
        self._starts.inc()
        self._workers.labels(runtime, device).set(1)
        self._capacity.set(queue_size)
        for task, model in models.items():
            self._models.labels(task, model.name, model.version).set(1)

    def code_system_loaded(self, code_system: str, model: ModelIdentity) -> None:
        self._systems.labels(code_system, model.name, model.version).set(1)
        self._by_system.labels(code_system)

    def replied(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def stages_timed(self, seconds: Mapping[str, float]) -> None:
        for stage, spent in seconds.items():
            self._stages.labels(stage).observe(spent)

    def queued(self, depth: int) -> None:
        self._depth.set(depth)

    def bodies_held(self, size: int) -> None:
        self._held.set(size)

    def request_batch(self, items: int) -> None:
        self._batches.labels("request").observe(items)

    def gpu_batch(self, notes: int) -> None:
        self._batches.labels("gpu").observe(notes)

    def cache_looked_up(self, outcome: Outcome) -> None:
        self._cache.labels(outcome).inc()

    def note_coded(self, characters: int, coded: CodedNote) -> None:
        suggestions = [*coded.frequent, *coded.few_zero_shot]
        recommended = sum(suggestion.recommended for suggestion in suggestions)
        self._notes.inc()
        self._by_system.labels(coded.code_system).inc()
        self._outdated.inc(any(warning.code == "code_set_outdated" for warning in coded.warnings))
        self._empty.inc(not recommended)
        self._lengths.observe(characters)
        self._recommended.observe(recommended)
        self._top_scores.observe(max((s.score for s in suggestions), default=0))

    def thought_classified(self, distorted: bool) -> None:
        self._thoughts.inc()
        self._distorted.inc(distorted)

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(name, meaning, labels, "notecoder", registry=self._registry)

    def _gauge(
        self, name: str, meaning: str, over_workers: Literal["livesum", "livemax"], *labels: str
    ) -> Gauge:
        registry = self._registry
        return Gauge(
            name, meaning, labels, "notecoder", registry=registry, multiprocess_mode=over_workers
        )

    def _histogram(
        self, name: str, meaning: str, buckets: Sequence[float], *labels: str
    ) -> Histogram:
        return Histogram(
            name, meaning, labels, "notecoder", registry=self._registry, buckets=buckets
        )
