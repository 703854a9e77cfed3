"""Writes a trained ZAGCNN into a bundle."""

from dataclasses import asdict

import numpy as np
import torch

from app.arrays import Array, Bools
from app.runtime.bundle import BundleWriter
from training.export import export_graph
from training.zagcnn.model import Zagcnn
from training.zagcnn.trainer import LabelGraph

_NEAREST = 6
_WORDS_AT_ONCE = 1024


@torch.no_grad()
def export_network(
    model: Zagcnn, graph: LabelGraph, proposable: Bools, writer: BundleWriter
) -> None:
    """Rounds the model's word vectors to the float16 that is stored, so that the two agree."""
    model.eval()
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


def _nearest_labels(
    model: Zagcnn, label_vectors: torch.Tensor, proposable: Bools
) -> tuple[Array, Array]:
    """Each word's best labels, were it the whole note. Attention then has one place to go, so all
    labels share one document vector and a single product scores them."""
    labels = torch.as_tensor(np.flatnonzero(proposable))
    logits, nearest = [], []
    for words in model.word_vectors.split(_WORDS_AT_ONCE):
        features = model.note_scorer.document_features(words[:, None], torch.ones(len(words), 1))
        scores = model.note_scorer.embed(features[:, 0]) @ label_vectors[labels].T
        best = scores.topk(min(_NEAREST, len(labels)))
        logits.append(best.values)
        nearest.append(labels[best.indices])
    return torch.cat(logits).half().numpy(), torch.cat(nearest).int().numpy()
