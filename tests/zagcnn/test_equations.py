"""Each of the paper's equations against a naive loop."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from notecoder.training.zagcnn.model import SIZES, Sizes

NOTE = [3, 9, 4, 17, 2, 28]
pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture
def model(new_model):
    return new_model()


def apply(layer, vector):
    return layer.weight.numpy() @ vector + (0 if layer.bias is None else layer.bias.numpy())


def naive_title_vectors(model, graph):
    words = model.word_vectors.numpy()
    return [np.mean([words[word] for word in title if word], axis=0) for title in graph.titles]


def naive_graph_layer(layer, vectors, edges):
    rows = []
    for label, own in enumerate(vectors):
        parents = [parent for child, parent in edges if child == label]
        children = [child for child, parent in edges if parent == label]
        total = apply(layer.own, own)
        total += sum(apply(layer.from_parents, vectors[j]) / len(parents) for j in parents)
        total += sum(apply(layer.from_children, vectors[j]) / len(children) for j in children)
        rows.append(np.maximum(total, 0))
    return rows


def naive_label_vectors(model, graph):
    v = naive_title_vectors(model, graph)
    v1 = naive_graph_layer(model.label_encoder.first, v, graph.edges)
    return np.hstack([v, naive_graph_layer(model.label_encoder.second, v1, graph.edges)])


def naive_features(model):
    words, rows = model.word_vectors.numpy(), []
    for centre in range(len(NOTE)):
        window = [
            words[NOTE[place]] if 0 <= place < len(NOTE) else np.zeros(6)
            for place in range(centre - 2, centre + 2)
        ]
        rows.append(np.tanh(apply(model.note_scorer.convolution, np.concatenate(window))))
    return np.array(rows)


def naive_attention(model, title_vector):
    keys = [np.tanh(apply(model.note_scorer.attention_keys, row)) for row in naive_features(model)]
    weights = np.exp([key @ title_vector for key in keys])
    return weights / weights.sum()


def label_vectors(model, graph):
    return model.label_vectors(torch.tensor(graph.titles), torch.tensor(graph.edges))


def test_title_vectors_are_mean_word_vectors(model, graph):
    found = model.title_vectors(torch.tensor(graph.titles))
    assert_allclose(found, naive_title_vectors(model, graph), atol=1e-6)


def test_graph_convolution_weighs_self_parents_and_children_apart(model, graph):
    assert_allclose(label_vectors(model, graph), naive_label_vectors(model, graph), atol=1e-5)


def test_convolution(model):
    words = model.word_vectors[NOTE][None]
    found = model.note_scorer.document_features(words, torch.ones(1, len(NOTE)))
    assert_allclose(found[0], naive_features(model), atol=1e-5)


def test_label_wise_attention(model, graph):
    words = model.word_vectors[NOTE][None]
    _, attention = model.note_scorer(words, torch.ones(1, len(NOTE)), label_vectors(model, graph))
    expected = [naive_attention(model, v) for v in naive_title_vectors(model, graph)]
    assert_allclose(attention[0], expected, atol=1e-5)


def test_output_layer(model, graph):
    expected = []
    for v3 in naive_label_vectors(model, graph):
        weighted = zip(naive_attention(model, v3[:6]), naive_features(model), strict=True)
        c = sum(weight * row for weight, row in weighted)
        expected.append(np.maximum(apply(model.note_scorer.output, c), 0) @ v3)
    assert_allclose(
        model(torch.tensor([NOTE]), label_vectors(model, graph))[0], expected, atol=1e-5
    )


def test_two_edges_around_a_label_decide_its_vector(model, graph):
    part, places = graph.around(np.array([6, 9]))
    assert len(part.titles) < len(graph.titles)
    assert_allclose(
        label_vectors(model, part)[places], label_vectors(model, graph)[[6, 9]], atol=1e-6
    )


def test_the_papers_sizes_are_named():
    assert SIZES["paper"] == Sizes(300, 300, 10, 300, 0.2)
