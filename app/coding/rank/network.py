"""The exported ZAGCNN: label vectors worked out once, then scores for each note's candidates."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from notecoder.arrays import Array, Floats, Ints
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.match.matches import Matches
from notecoder.coding.match.phrase_finder import MatchedNote
from notecoder.coding.match.vocabulary import PADDING
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.graphs import Graph
from notecoder.runtime.interruption import stopping_point

# Attention over a whole long note would be spread thinner than it ever was in training.
_WINDOW_WORDS = 400
_OVERLAP_WORDS = 8
UNREAD_LOGIT = -20.0
_LEAST_SPOTTED = -8.0


@dataclass(frozen=True)
class NetworkScores:
    logits: Floats
    peaks: Ints  # The word that each label attended to most.


def mean_title_vectors(word_vectors: Array, titles: Ints) -> Floats:
    """ZAGCNN's equation 1. It stays outside the graph, as the word vectors do."""
    totals = np.zeros((len(titles), word_vectors.shape[1]), dtype=np.float32)
    for terms in titles.T:  # All the words at once would take many times the memory.
        rows = np.flatnonzero(terms != PADDING)
        totals[rows] += word_vectors[terms[rows]]
    return np.asarray(
        totals / (titles != PADDING).sum(axis=1, keepdims=True).clip(min=1), np.float32
    )


def _with_new_terms(arrays: dict[str, Array], terms: int) -> dict[str, Array]:
    """A word that only a site's own title has gets a random vector, which matches only itself."""
    vectors = arrays["word_vectors"].astype(np.float32)
    missing = terms - len(vectors)
    new = np.random.default_rng(0).normal(
        vectors.mean(0), vectors.std(0), (missing, vectors.shape[1])
    )
    rows = ((0, missing), (0, 0))
    return {
        "word_vectors": np.vstack([vectors, new], dtype=np.float32),
        "nearest_labels": np.pad(arrays["nearest_labels"], rows),
        "nearest_logits": np.pad(arrays["nearest_logits"], rows, constant_values=UNREAD_LOGIT),
    }


class Network:
    def __init__(
        self, arrays: dict[str, Array], label_vectors: Floats, rows: Ints, note_scorer: Graph
    ) -> None:
        """`rows` is (labels,): where each label that is in the network has its vector."""
        self._word_vectors = arrays["word_vectors"]
        self._nearest_labels = arrays["nearest_labels"]  # (terms, few)
        self._nearest_logits = arrays["nearest_logits"].astype(np.float32)
        self._label_vectors, self._rows = label_vectors, rows
        self._scorer = note_scorer

    @classmethod
    def load(cls, bundle: Bundle, knowledge: Knowledge, backend: Backend) -> "Network":
        arrays = _with_new_terms(bundle.arrays("network"), len(knowledge.vocabulary))
        rows = knowledge.in_network.cumsum() - 1
        titles, edges = knowledge.titles[knowledge.in_network], rows[knowledge.network_edges]

        def encode_labels() -> Floats:
            title_vectors = mean_title_vectors(arrays["word_vectors"], titles)
            return backend.graph(bundle, "label_encoder")(title_vectors, edges)[0]

        label_vectors = backend.label_vectors(bundle, (titles, edges), encode_labels)
        return cls(arrays, label_vectors, rows, backend.note_scorer(bundle))

    def propose(self, matched_note: MatchedNote) -> Floats:
        """(labels,): the best logit that any one word of the note gives each label by itself."""
        terms = np.unique(matched_note.terms[matched_note.affirmed_positions()])
        best = np.full(len(self._rows), UNREAD_LOGIT, dtype=np.float32)
        np.maximum.at(
            best, self._nearest_labels[terms].ravel(), self._nearest_logits[terms].ravel()
        )
        return best

    def spot(self, matched_note: MatchedNote, labels: Ints) -> Ints:
        """Those that the note's spans may mean, whatever their words. The likeliest is first."""
        logits = self.score(matched_note, labels).logits
        return labels[np.argsort(-logits, kind="stable")[: np.sum(logits > _LEAST_SPOTTED)]]

    def score(
        self, matched_note: MatchedNote, labels: Ints, mentions: Matches | None = None
    ) -> NetworkScores:
        """The network reads only what the note affirms, and each label keeps its best window.

        A label that has `mentions` is scored only in their windows, so that time grows with the
        note's length and not with its square.
        """
        logits = np.full(len(labels), UNREAD_LOGIT, dtype=np.float32)
        peaks = np.zeros(len(labels), dtype=np.int64)
        windows = list(_windows(matched_note.affirmed_positions()))
        for window, rows in zip(
            windows, self._rows_to_score(windows, labels, mentions), strict=True
        ):
            stopping_point()
            if not len(rows):
                continue
            words = self._word_vectors[matched_note.terms[window]][None]
            mask = np.ones(words.shape[:2], np.float32)
            vectors = self._label_vectors[self._rows[labels[rows]]]
            (scores,), (attention,) = self._scorer(words, mask, vectors)
            better = scores > logits[rows]
            logits[rows[better]] = scores[better]
            peaks[rows[better]] = window[attention.argmax(axis=1)[better]]
        return NetworkScores(logits, peaks)

    def _rows_to_score(
        self, windows: list[Ints], labels: Ints, mentions: Matches | None
    ) -> Iterator[Ints]:
        if mentions is None:
            yield from [np.arange(len(labels))] * len(windows)
            return
        order = np.argsort(mentions.first)
        first, last, label = mentions.first[order], mentions.last[order], mentions.label[order]
        longest = (last - first).max(initial=0)
        unmentioned = np.ones(len(self._rows), dtype=bool)
        unmentioned[label] = False
        for window in windows:
            near = slice(*first.searchsorted([window[0] - longest, window[-1] + 1]))
            scored = unmentioned.copy()
            scored[label[near][last[near] >= window[0]]] = True
            yield np.flatnonzero(scored[labels])


def _windows(positions: Ints) -> Iterator[Ints]:
    """Of even length, and overlapping a little so that no phrase is cut."""
    count = math.ceil(len(positions) / _WINDOW_WORDS)
    for first, end in pairwise(np.linspace(0, len(positions), count + 1, dtype=int).tolist()):
        yield positions[max(first - _OVERLAP_WORDS, 0) : end]
