"""ZAGCNN (Rios and Kavuluru, 2018), equation by equation.

Shapes: B notes, n words, L labels, d the word width, u filters, s the filter width, q the graph
width. Nothing here belongs to one label, which is why a label needs no training examples.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from notecoder.arrays import Ints
from notecoder.training.zagcnn.graph import LabelGraph


@dataclass(frozen=True)
class Sizes:
    word_width: int  # d
    filters: int  # u
    filter_width: int  # s
    graph_width: int  # q
    dropout: float


SIZES = {
    "paper": Sizes(word_width=300, filters=300, filter_width=10, graph_width=300, dropout=0.2),
    "default": Sizes(word_width=160, filters=192, filter_width=5, graph_width=96, dropout=0.1),
}


def neighbour_mean(vectors: Tensor, receivers: Tensor, senders: Tensor) -> Tensor:
    """For each label, the mean of the vectors that its edges bring it, or zero with none."""
    rows = receivers[:, None].expand(-1, vectors.shape[1])
    total = torch.zeros_like(vectors).scatter_add(0, rows, vectors.index_select(0, senders))
    ones = torch.ones_like(receivers, dtype=vectors.dtype)
    count = torch.zeros_like(vectors[:, 0]).scatter_add(0, receivers, ones)
    return total / count.clamp(min=1)[:, None]


class GraphConvolution(nn.Module):
    def __init__(self, width_in: int, width_out: int) -> None:
        super().__init__()
        self.own = nn.Linear(width_in, width_out)  # W and b_g
        self.from_parents = nn.Linear(width_in, width_out, bias=False)  # W_p
        self.from_children = nn.Linear(width_in, width_out, bias=False)  # W_c

    def forward(self, vectors: Tensor, edges: Tensor) -> Tensor:
        child, parent = edges[:, 0], edges[:, 1]
        return torch.relu(
            self.own(vectors)
            + neighbour_mean(self.from_parents(vectors), child, parent)
            + neighbour_mean(self.from_children(vectors), parent, child)
        )


class LabelEncoder(nn.Module):
    """Title vectors v (L, d) and child-parent edges (E, 2) -> label vectors v3 (L, d + q)."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.first = GraphConvolution(sizes.word_width, sizes.graph_width)
        self.second = GraphConvolution(sizes.graph_width, sizes.graph_width)

    def forward(self, title_vectors: Tensor, edges: Tensor) -> Tensor:
        v2 = self.second(self.first(title_vectors, edges), edges)
        return torch.cat([title_vectors, v2], dim=-1)


class NgramEncoder(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.convolution = nn.Linear(sizes.filter_width * sizes.word_width, sizes.filters)

    def document_features(self, words: Tensor, mask: Tensor) -> Tensor:
        """D (B, n, u). The ends are padded, so that each word has a row centred on it."""
        width, length = self.sizes.filter_width, words.shape[1]
        padded = functional.pad(words * mask[..., None], (0, 0, width // 2, (width - 1) // 2))
        # Shifted slices, since a Conv node makes CUDA search for a kernel at each new length.
        ngrams = torch.cat([padded[:, shift : shift + length] for shift in range(width)], dim=-1)
        return torch.tanh(self.convolution(ngrams))


def attend(queries: Tensor, keys: Tensor, mask: Tensor) -> Tensor:
    """A query for each label and keys (B, n, width) -> (B, L, n), with none on the padding."""
    return torch.softmax(queries @ keys.transpose(1, 2) + (mask[:, None] - 1) * 1e4, dim=-1)


class NoteScorer(NgramEncoder):
    """Word vectors (B, n, d), their mask (B, n) and label vectors, (L, d + q) or one set a note,
    -> logits (B, L) and attention (B, L, n)."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__(sizes)
        self.attention_keys = nn.Linear(sizes.filters, sizes.word_width)  # W_b and b_b
        self.output = nn.Linear(sizes.filters, sizes.word_width + sizes.graph_width)  # W_o and b_o

    def attention(self, features: Tensor, mask: Tensor, title_vectors: Tensor) -> Tensor:
        """Equation 2: a_i = softmax(D2 v_i), where D2 = tanh(D W_b + b_b)."""
        return attend(title_vectors, torch.tanh(self.attention_keys(features)), mask)

    def embed(self, documents: Tensor) -> Tensor:
        """e_i = ReLU(W_o c_i + b_o)."""
        return torch.relu(self.output(documents))

    def forward(self, words: Tensor, mask: Tensor, label_vectors: Tensor) -> tuple[Tensor, Tensor]:
        features = self.document_features(words, mask)
        attention = self.attention(features, mask, label_vectors[..., : self.sizes.word_width])
        documents = attention @ features  # c_i (B, L, u)
        return (self.embed(documents) * label_vectors).sum(dim=-1), attention


class NoteModel(nn.Module):
    """What the training loop needs. Row 0 of `word_vectors` is padding."""

    def __init__(self, word_vectors: Tensor, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.word_vectors = nn.Parameter(word_vectors.clone())
        self.dropout = nn.Dropout(sizes.dropout)

    def tensor(self, array: Ints) -> Tensor:
        return torch.as_tensor(array, device=self.word_vectors.device)

    def words(self, notes: Tensor) -> tuple[Tensor, Tensor]:
        """Word indices (B, n) -> their vectors (B, n, d) and mask (B, n)."""
        words = self.dropout(functional.embedding(notes, self.word_vectors))
        return words, (notes != 0).to(words.dtype)

    def scorer(self, labels: Ints, graph: LabelGraph) -> Callable[[Ints], Tensor]:
        """For labels (L,) or (B, L), a function from word indices (B, n) to logits (B, L)."""
        raise NotImplementedError


class Zagcnn(NoteModel):
    """With q = 0 it has no graph layers, and is the paper's ZACNN."""

    def __init__(self, word_vectors: Tensor, sizes: Sizes) -> None:
        super().__init__(word_vectors, sizes)
        if sizes.graph_width:
            self.label_encoder = LabelEncoder(sizes)
        self.note_scorer = NoteScorer(sizes)

    def title_vectors(self, titles: Tensor) -> Tensor:
        """Equation 1: v_i is the mean of the title's word vectors. (L, words) -> (L, d)."""
        return functional.embedding_bag(titles, self.word_vectors, mode="mean", padding_idx=0)

    def label_vectors(self, titles: Tensor, edges: Tensor) -> Tensor:
        vectors = self.title_vectors(titles)
        return self.label_encoder.forward(vectors, edges) if self.sizes.graph_width else vectors

    def forward(self, notes: Tensor, label_vectors: Tensor) -> Tensor:
        """Word indices (B, n) -> logits (B, L). The prediction is their sigmoid."""
        logits: Tensor = self.note_scorer(*self.words(notes), label_vectors)[0]
        return logits

    def scorer(self, labels: Ints, graph: LabelGraph) -> Callable[[Ints], Tensor]:
        part, places = graph.around(labels)
        vectors = self.label_vectors(self.tensor(part.titles), self.tensor(part.edges))
        chosen = functional.embedding(self.tensor(places), vectors)
        return lambda notes: self.forward(self.tensor(notes), chosen)

    @torch.no_grad()
    def start_as_word_matcher(self) -> None:
        """Start near the identity, so that a label first attends to words like its title's."""
        scorer, d = self.note_scorer, self.sizes.word_width
        shared = min(d, self.sizes.filters)
        centre = self.sizes.filter_width // 2 * d
        for layer in (scorer.convolution, scorer.attention_keys, scorer.output):
            layer.weight *= 0.3
            layer.bias.zero_()
        scorer.convolution.weight[:shared, centre : centre + shared] += torch.eye(shared)
        scorer.attention_keys.weight[:shared, :shared] += torch.eye(shared)
        scorer.output.weight[:shared, :shared] += 0.5 * torch.eye(shared)
        # The logit has no bias, so one coordinate that every word shares stands in for it.
        self.word_vectors[1:, d - 1] = -1
        scorer.output.weight[d - 1] = 0
        scorer.output.bias[d - 1] = 8
