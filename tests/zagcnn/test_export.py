import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from notecoder.coding.rank.network import mean_title_vectors
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle, Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.runtime.graphs import Runtime
from notecoder.training.zagcnn.export import export_network


@pytest.fixture(scope="module")
def exported(new_model, graph, tmp_path_factory):
    model, folder = new_model().requires_grad_(False), tmp_path_factory.mktemp("export") / "bundle"
    with write_bundle(folder, Manifest(task="coding", name="tiny")) as writer:
        export_network(model, graph, np.arange(10) > 1, writer)
    vectors = model.label_vectors(torch.tensor(graph.titles), torch.tensor(graph.edges))
    return model, vectors, Bundle.open(folder, "coding")


@pytest.fixture(scope="module", params=list(Runtime))
def backend(request):
    return Backend(request.param)


def test_label_encoder_matches_pytorch(exported, graph, backend):
    _, expected, bundle = exported
    titles = mean_title_vectors(bundle.arrays("network")["word_vectors"], graph.titles)
    (found,) = backend.graph(bundle, "label_encoder")(titles, graph.edges)
    assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize(("length", "labels"), [(1, 1), (2, 10), (37, 3), (900, 10)])
def test_note_scorer_matches_pytorch(exported, backend, length, labels):
    model, vectors, bundle = exported
    note = np.random.default_rng(length).integers(1, 30, (1, length))
    words = bundle.arrays("network")["word_vectors"][note].astype(np.float32)
    logits, attention = backend.graph(bundle, "note_scorer")(
        words, np.ones((1, length), np.float32), vectors[:labels].numpy()
    )
    assert_allclose(logits, model(torch.tensor(note), vectors[:labels]), atol=1e-4)
    assert attention.shape == (1, labels, length)


def test_a_note_scores_the_same_alone_and_padded(exported, backend):
    _, vectors, bundle = exported
    scorer = backend.graph(bundle, "note_scorer")
    words = np.random.default_rng(0).normal(size=(2, 20, 6)).astype(np.float32)
    mask = np.ones((2, 20), np.float32)
    mask[0, 7:] = 0
    padded, attention = scorer(words, mask, vectors.numpy())
    alone, _ = scorer(words[:1, :7], mask[:1, :7], vectors.numpy())
    assert_allclose(padded[:1], alone, atol=1e-5)
    assert not attention[0, :, 7:].any()


def test_a_words_nearest_labels_are_its_best_as_a_whole_note(exported):
    model, vectors, bundle = exported
    best = model(torch.tensor([[11]]), vectors[2:])[0].argsort(descending=True) + 2
    assert bundle.arrays("network")["nearest_labels"][11].tolist() == best[:6].tolist()
