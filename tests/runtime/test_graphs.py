import numpy as np
import pytest

from notecoder.runtime.devices import CudaUnavailable, gpu_for
from notecoder.runtime.graphs import Runtime, open_graph


@pytest.mark.parametrize(("words", "labels"), [(1, 1), (2, 40), (408, 150)])
def test_the_runtimes_agree(coding_bundle, scorer_inputs, words, labels):
    inputs = scorer_inputs(words, labels)
    onnx, script = (open_graph(coding_bundle, "note_scorer", r)(*inputs) for r in Runtime)
    assert [output.shape for output in onnx] == [(1, labels), (1, labels, words)]
    for ours, theirs in zip(onnx, script, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)


def test_workers_are_spread_evenly_over_the_gpus():
    devices = [gpu_for("cuda", worker, gpus=3) for worker in range(7)]
    assert [devices.count(f"cuda:{gpu}") for gpu in range(3)] == [3, 2, 2]


def test_a_named_gpu_takes_every_worker():
    assert {gpu_for("cuda:1", worker, gpus=2) for worker in range(4)} == {"cuda:1"}


def test_a_gpu_that_is_not_there_is_refused():
    with pytest.raises(CudaUnavailable, match="the last GPU is cuda:1"):
        gpu_for("cuda:2", 0, gpus=2)
