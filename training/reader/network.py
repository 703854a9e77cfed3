"""The reader's network: the lower layers of a pretrained BERT, with a head for every word."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from notecoder.reader.answers import OUTPUTS
from notecoder.reader.rows import HINTS
from notecoder.reader.windows import LONGEST_WINDOW

_DROPOUT = 0.1
_FURTHEST = 24  # Tokens further apart than this share one attention bias.


class Layer(nn.Module):
    def __init__(self, pretrained: Any, units: Tensor) -> None:
        """`units` are those of the feed-forward layer that are kept."""
        super().__init__()
        attention = pretrained.attention
        self.heads = attention.self.num_attention_heads
        parts = attention.self.query, attention.self.key, attention.self.value
        self.attend = _linear(*(torch.cat([getattr(p, n) for p in parts]) for n in _WEIGHTS))
        self.merge, self.merged_norm = attention.output.dense, attention.output.LayerNorm
        widen, narrow = pretrained.intermediate.dense, pretrained.output.dense
        self.widen = _linear(widen.weight[units], widen.bias[units])
        self.narrow = _linear(narrow.weight[:, units], narrow.bias)
        self.norm = pretrained.output.LayerNorm

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        parts = self.attend(states).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        query, key, value = parts[0], parts[1], parts[2]
        scale = (self.merge.in_features // self.heads) ** -0.5
        attention = (query * scale @ key.transpose(2, 3) + bias).softmax(dim=3)
        mixed = (attention @ value).transpose(1, 2).flatten(2)
        states = self.merged_norm(states + self._drop(self.merge(mixed)))
        change = self.narrow(functional.gelu(self.widen(states)))
        output: Tensor = self.norm(states + self._drop(change))
        return output

    def _drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, _DROPOUT, self.training)


class Tagger(nn.Module):
    def __init__(self, bert: Any, units: list[Tensor]) -> None:
        """It has one layer for each of `units`."""
        super().__init__()
        embeddings = bert.embeddings
        places = embeddings.position_embeddings.weight[1 : LONGEST_WINDOW + 1]
        self.places = nn.Parameter((places + embeddings.token_type_embeddings.weight[0]).detach())
        width = places.shape[1]
        self.hints = nn.Parameter(torch.randn(HINTS, width) * 0.01)
        self.norm = embeddings.LayerNorm
        self.layers = nn.ModuleList(map(Layer, bert.encoder.layer, units))
        # Which side of a word a cue stands on, and how near, is most of the task.
        self.distance_bias = nn.Parameter(
            torch.zeros(2 * _FURTHEST + 1, bert.config.num_attention_heads)
        )
        self.head = nn.Linear(width, OUTPUTS)

    def forward(self, vectors: Tensor, hints: Tensor, positions: Tensor) -> Tensor:
        """(rows, tokens, ...) thrice -> (rows, tokens, OUTPUTS)"""
        window = (positions == 0).long().cumsum(dim=1)
        apart = (window[:, :, None] != window[:, None, :]).float() * -1e4
        place = torch.ones_like(positions[0]).cumsum(dim=0)
        distance = (place[:, None] - place).clamp(-_FURTHEST, _FURTHEST) + _FURTHEST
        bias = functional.embedding(distance, self.distance_bias).permute(2, 0, 1) + apart[:, None]
        states = vectors + functional.embedding(positions, self.places) + hints @ self.hints
        states = self.norm(states)
        for layer in self.layers:
            states = layer(states, bias)
        logits: Tensor = self.head(states)
        return logits


_WEIGHTS = ("weight", "bias")


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0])
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear
