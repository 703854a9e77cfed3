"""Where a process's models run, and what they share with other processes."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from notecoder.arrays import Array, Floats
from notecoder.runtime.batching import BatchingScorer
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.cache import VectorCache, cache_key
from notecoder.runtime.devices import CPU, CudaUnavailable, count_gpus, gpu_for
from notecoder.runtime.graphs import Graph, Runtime, open_graph

BATCH_TOKENS = 2048
_log = logging.getLogger("notecoder")


@dataclass(frozen=True)
class Backend:
    runtime: Runtime = Runtime.ONNX
    device: str = CPU
    cache: VectorCache | None = None
    batch_tokens: int = BATCH_TOKENS
    on_batch: Callable[[int], None] = lambda notes: None

    def graph(self, bundle: Bundle, name: str) -> Graph:
        return open_graph(bundle, name, self.runtime, self.device)

    def note_scorer(self, bundle: Bundle) -> Graph:
        """Called with one note: words (1, n, d), mask (1, n) and label vectors (L, d + q)."""
        graph = self.graph(bundle, "note_scorer")
        if self.device == CPU:  # Batching gains nothing there.
            return graph
        return BatchingScorer(graph, self.batch_tokens, self.on_batch)

    def label_vectors(
        self, bundle: Bundle, label_table: Sequence[Array], compute: Callable[[], Floats]
    ) -> Floats:
        """What `compute` returns must depend on nothing but the bundle and `label_table`."""
        if self.cache is None:
            return compute()
        # Runtimes and devices round differently, and a hit must not change an answer.
        computed_by = [version("notecoder"), self.runtime.value, self.device.partition(":")[0]]
        key = cache_key([*computed_by, *bundle.manifest.checksums.values()], label_table)
        return self.cache.get_or_compute(key, compute)


def choose_device(wanted: str, runtime: Runtime, coding: Bundle, worker: int = 0) -> str:
    """A device on which the runtime really starts. Only `auto` may settle for the CPU."""
    if wanted == CPU:
        return CPU
    gpus = 0
    try:
        gpus = count_gpus()
        device = gpu_for(wanted, worker, gpus)
        open_graph(coding, "note_scorer", runtime, device)
    except CudaUnavailable as cause:
        if wanted != "auto":
            raise
        if gpus:
            _log.warning("Using the CPU. %s", cause, extra={"event": "gpu_unused"})
        return CPU
    return device
