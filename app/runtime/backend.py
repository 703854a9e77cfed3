"""Where a process's models run, and what they share with other processes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.arrays import Array, Floats
from app.runtime.bundle import Bundle
from app.runtime.graphs import Graph, Runtime, open_graph


@dataclass(frozen=True)
class Backend:
    runtime: Runtime = Runtime.ONNX

    def graph(self, bundle: Bundle, name: str) -> Graph:
        return open_graph(bundle, name, self.runtime)

    def note_scorer(self, bundle: Bundle) -> Graph:
        """Called with one note: words (1, n, d), mask (1, n) and label vectors (L, d + q)."""
        return self.graph(bundle, "note_scorer")

    def label_vectors(
        self, bundle: Bundle, label_table: Sequence[Array], compute: Callable[[], Floats]
    ) -> Floats:
        """The result of `compute` depends on the bundle and on `label_table`, and on nothing else."""
        return compute()
