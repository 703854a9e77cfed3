"""Scores the notes that wait for a GPU in one call.

There is no timer: a batch is whatever arrived while the last one ran, so a lone note never waits.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from notecoder.arrays import Array
from notecoder.runtime.graphs import Graph


@dataclass(frozen=True)
class _Note:
    words: Array  # (n, d)
    mask: Array  # (n,)
    label_vectors: Array  # (L, d + q)
    scores: Future[list[Array]] = field(default_factory=Future)


class BatchingScorer:
    """Stands in for the note scorer's graph, and is called from several threads at once."""

    def __init__(self, graph: Graph, token_budget: int, on_batch: Callable[[int], None]) -> None:
        self._graph = graph
        self._token_budget = token_budget
        self._on_batch = on_batch
        self._waiting: deque[_Note] = deque()
        self._device_thread = ThreadPoolExecutor(1, "batches")

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def __call__(self, *inputs: Array) -> list[Array]:
        words, mask, label_vectors = inputs
        note = _Note(words[0], mask[0], label_vectors)
        self._waiting.append(note)
        # One turn for each note is always enough. Turns that find nothing waiting cost nothing.
        self._device_thread.submit(self._take_turn)
        return note.scores.result()

    def _take_turn(self) -> None:
        if not (batch := self._next_batch()):
            return
        try:
            self._on_batch(len(batch))
            results = _score_together(self._graph, batch)
        except Exception as fault:
            for note in batch:
                note.scores.set_exception(fault)
        else:
            for note, scores in zip(batch, results, strict=True):
                note.scores.set_result(scores)

    def _next_batch(self) -> list[_Note]:
        """In order of arrival. Padding counts, and a note over the budget goes alone."""
        batch: list[_Note] = []
        longest = 0
        while self._waiting:
            longest = max(longest, len(self._waiting[0].words))
            if batch and longest * (len(batch) + 1) > self._token_budget:
                break
            batch.append(self._waiting.popleft())
        return batch


def _score_together(graph: Graph, batch: list[_Note]) -> list[list[Array]]:
    """The graph takes one label matrix for all notes, so each note keeps only its own rows."""
    longest = max(len(note.words) for note in batch)
    words = np.zeros((len(batch), longest, batch[0].words.shape[1]), np.float32)
    mask = np.zeros((len(batch), longest), np.float32)
    for row, note in enumerate(batch):
        words[row, : len(note.words)] = note.words
        mask[row, : len(note.words)] = note.mask
    logits, attention = graph(words, mask, np.concatenate([note.label_vectors for note in batch]))
    results, first = [], 0
    for row, note in enumerate(batch):
        own = slice(first, first := first + len(note.label_vectors))
        results.append([logits[None, row, own], attention[None, row, own, : len(note.words)]])
    return results
