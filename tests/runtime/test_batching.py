"""Batching is used only on CUDA, but is the same code on the CPU."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from notecoder.runtime.batching import BatchingScorer
from notecoder.runtime.graphs import Runtime, open_graph
from tests.programs import eventually


def score_while_busy(graph, notes, token_budget):
    """The rest arrive in order while the first note holds the device. Gives futures and sizes."""
    sizes, release = [], threading.Event()
    scorer = BatchingScorer(graph, token_budget, lambda size: (sizes.append(size), release.wait()))
    with ThreadPoolExecutor(len(notes)) as callers:
        futures = []
        try:
            for ahead, note in enumerate(notes):
                futures.append(callers.submit(scorer, *note))
                eventually(lambda ahead=ahead: sizes and scorer.waiting == ahead)
        finally:
            release.set()
    return futures, sizes


@pytest.mark.parametrize("runtime", Runtime)
def test_a_note_scores_the_same_in_a_batch_as_alone(coding_bundle, scorer_inputs, runtime):
    graph = open_graph(coding_bundle, "note_scorer", runtime)
    notes = [scorer_inputs(*shape) for shape in [(9, 3), (1, 1), (120, 30), (47, 8), (3, 21)]]
    futures, sizes = score_while_busy(graph, notes, token_budget=1000)
    assert sizes == [1, 4]
    for note, future in zip(notes, futures, strict=True):
        for batched, alone in zip(future.result(), graph(*note), strict=True):
            np.testing.assert_allclose(batched, alone, atol=1e-3, strict=True)


def test_padding_counts_against_the_budget_and_a_long_note_goes_alone(coding_bundle, scorer_inputs):
    graph = open_graph(coding_bundle, "note_scorer", Runtime.ONNX)
    notes = [scorer_inputs(words, 2) for words in (5, 50, 2, 2, 150, 10, 10, 10)]
    assert score_while_busy(graph, notes, token_budget=100)[1] == [1, 2, 1, 1, 3]


def test_a_failed_batch_fails_its_callers_and_no_others(coding_bundle, scorer_inputs):
    graph = open_graph(coding_bundle, "note_scorer", Runtime.ONNX)
    good = words, mask, labels = scorer_inputs(10, 2)
    notes = [good, (words, mask, labels[:, :5]), good, good]
    futures, _ = score_while_busy(graph, notes, token_budget=20)
    assert [future.exception() is None for future in futures] == [True, False, False, True]
