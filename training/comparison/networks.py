"""The paper's two baseline networks. Each label has its own weights, so unseen ones have none.

Shapes are as in training/zagcnn/model.py.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from notecoder.arrays import Ints
from notecoder.training.zagcnn.graph import LabelGraph
from notecoder.training.zagcnn.model import NgramEncoder, NoteModel, Sizes, attend


class _PerLabel(NoteModel):
    def __init__(self, word_vectors: Tensor, sizes: Sizes, label_shares: Tensor) -> None:
        """Starting each bias at its label's share of the notes saves many epochs."""
        super().__init__(word_vectors, sizes)
        self.encoder = NgramEncoder(sizes)
        self.output = nn.Linear(sizes.filters, len(label_shares))
        self.output.bias.data[:] = label_shares.logit(eps=1e-6)

    def scorer(self, labels: Ints, graph: LabelGraph) -> Callable[[Ints], Tensor]:
        return lambda notes: self.forward(self.tensor(notes), self.tensor(labels))

    def forward(self, notes: Tensor, labels: Tensor) -> Tensor:
        words, mask = self.words(notes)
        documents = self.pool(self.encoder.document_features(words, mask), mask, labels)
        return (documents * self.output.weight[labels]).sum(dim=-1) + self.output.bias[labels]

    def pool(self, features: Tensor, mask: Tensor, labels: Tensor) -> Tensor:
        """D (B, n, u) -> (B, L, u), or (B, 1, u) if all labels share it."""
        raise NotImplementedError


class Cnn(_PerLabel):
    """Max-over-time pooling (Baumel et al., 2018)."""

    def pool(self, features: Tensor, mask: Tensor, labels: Tensor) -> Tensor:
        return features.masked_fill(mask[..., None] == 0, 0).relu().amax(dim=1, keepdim=True)


class Acnn(_PerLabel):
    """Label-wise attention with a learned query for each label (Mullenbach et al., 2018)."""

    def __init__(self, word_vectors: Tensor, sizes: Sizes, label_shares: Tensor) -> None:
        super().__init__(word_vectors, sizes, label_shares)
        self.queries = nn.Parameter(torch.randn_like(self.output.weight) / sizes.filters**0.5)

    def pool(self, features: Tensor, mask: Tensor, labels: Tensor) -> Tensor:
        return attend(self.queries[labels], features, mask) @ features
