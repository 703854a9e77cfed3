"""Writes a trained ZAGCNN into a bundle, and reads it back."""

from dataclasses import asdict

import numpy as np
import torch

from notecoder.arrays import Array, Bools, Floats
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.bundle_writer import BundleWriter
from notecoder.training.export import export_graph
from notecoder.training.zagcnn.graph import LabelGraph
from notecoder.training.zagcnn.model import Sizes, Zagcnn

_NEAREST = 6
_WORDS_AT_ONCE = 256


@torch.no_grad()
def export_network(
    model: Zagcnn, graph: LabelGraph, proposable: Bools, writer: BundleWriter
) -> None:
    """Rounds the model's word vectors to the float16 that is stored, so that the two agree."""
    model.cpu().eval()
    model.word_vectors.copy_(model.word_vectors.half())
    sizes = model.sizes
    label_vectors = model.label_vectors(torch.as_tensor(graph.titles), torch.as_tensor(graph.edges))
    nearest_logits, nearest_labels = _nearest_labels(model, label_vectors, proposable)
    writer.manifest.settings["sizes"] = asdict(sizes)
    writer.arrays(
        "network",
        {
            "word_vectors": model.word_vectors.half().numpy(),
            "nearest_labels": nearest_labels,
            "nearest_logits": nearest_logits,
        },
    )
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    del weights["word_vectors"]
    writer.arrays("weights", weights)
    export_graph(
        model.label_encoder,
        writer.folder / "label_encoder",
        {
            "title_vectors": (torch.zeros(5, sizes.word_width), {0: "labels"}),
            "edges": (torch.tensor([[1, 0], [2, 0], [3, 1]]), {0: "edges"}),
        },
        ["label_vectors"],
    )
    export_graph(
        model.note_scorer,
        writer.folder / "note_scorer",
        {
            "words": (torch.zeros(2, 13, sizes.word_width), {0: "notes", 1: "length"}),
            "mask": (torch.ones(2, 13), {0: "notes", 1: "length"}),
            "label_vectors": (torch.zeros(3, label_vectors.shape[1]), {0: "labels"}),
        },
        ["logits", "attention"],
    )


def load_network(bundle: Bundle, word_vectors: Floats) -> Zagcnn:
    """The bundle's network, to train further, over `word_vectors`."""
    vectors = torch.tensor(word_vectors, dtype=torch.float32)
    model = Zagcnn(vectors, Sizes(**bundle.manifest.settings["sizes"]))
    weights = {name: torch.tensor(array) for name, array in bundle.arrays("weights").items()}
    model.load_state_dict(weights | {"word_vectors": vectors})
    return model


def _nearest_labels(
    model: Zagcnn, label_vectors: torch.Tensor, proposable: Bools
) -> tuple[Array, Array]:
    """Each word's best labels, were it the whole note. Attention then has one place to go, so all
    labels share one document vector and a single product scores them."""
    labels = torch.as_tensor(np.flatnonzero(proposable))
    shape, offered = (len(model.word_vectors), min(_NEAREST, len(labels))), label_vectors[labels].T
    # Filled in place: small results kept between large products would fragment the heap.
    logits, nearest = torch.empty(shape, dtype=torch.half), torch.empty(shape, dtype=torch.int32)
    for rows in torch.arange(shape[0]).split(_WORDS_AT_ONCE):
        words = model.word_vectors[rows, None]
        features = model.note_scorer.document_features(words, torch.ones(len(words), 1))
        best = (model.note_scorer.embed(features[:, 0]) @ offered).topk(shape[1])
        logits[rows], nearest[rows] = best.values.half(), labels[best.indices].int()
    return logits.numpy(), nearest.numpy()
