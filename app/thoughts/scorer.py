"""Calibrated scores for short texts, from a bundle's sparse coder and SVMs."""

from collections.abc import Sequence

import numpy as np

from notecoder.arrays import Floats
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.devices import CPU
from notecoder.runtime.graphs import Runtime, open_graph
from notecoder.runtime.interruption import stopping_point
from notecoder.thoughts.features import Vocabulary, ngrams, words

_TEXTS_PER_CALL = 32  # A row of n-gram flags is wide.


class ThoughtScorer:
    def __init__(self, bundle: Bundle, runtime: Runtime, device: str = CPU) -> None:
        self._words = Vocabulary(bundle.table("words"))
        self._ngrams = Vocabulary(bundle.table("ngrams"))
        self._graph = open_graph(bundle, "scorer", runtime, device)

    def __call__(self, texts: Sequence[str], vectors: Floats) -> Floats:
        """Texts and their sentence vectors, (texts, width) -> (texts, outputs)"""
        scores = []
        for first in range(0, len(texts), _TEXTS_PER_CALL):
            stopping_point()
            rows = slice(first, first + _TEXTS_PER_CALL)
            word_counts = self._words.count([words(text) for text in texts[rows]])
            ngram_flags = self._ngrams.count([ngrams(text) for text in texts[rows]])
            scores += self._graph(word_counts, ngram_flags, vectors[rows])
        return np.concatenate(scores)
