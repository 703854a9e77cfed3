"""Writes the reader's graphs and word pieces, all with int8 weights."""

import json
import os
import tempfile
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from notecoder.reader.rows import HINTS
from notecoder.runtime.bundle_writer import BundleWriter
from notecoder.training.export import export_graph
from notecoder.training.reader.network import Tagger


class _Widened(nn.Module):
    """A linear layer that is stored in int8 and works in float32."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.in_features, self.bias = linear.in_features, linear.bias
        self.levels, self.scales = map(nn.Buffer, _rounded(linear.weight))

    def forward(self, values: Tensor) -> Tensor:
        return functional.linear(values, self.levels.float() * self.scales, self.bias)


def write_reader(
    pieces: nn.EmbeddingBag, tagger: Tagger, tokenizer: Tokenizer, writer: BundleWriter
) -> None:
    """It leaves `tagger` with rounded weights."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, at import.
    from onnxruntime.quantization import quantize_dynamic

    levels, scales = _rounded(pieces.weight)
    writer.arrays("pieces", {"levels": levels.numpy(), "scales": scales.numpy()})
    writer.table("tokenizer", json.loads(tokenizer.to_str()))
    free = {1: "tokens"}
    inputs = {
        "vectors": (torch.zeros(1, 9, pieces.embedding_dim), free),
        "hints": (torch.zeros(1, 9, HINTS), free),
        "positions": (torch.arange(9)[None], free),
    }
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "tagger.onnx"
        export_graph(tagger, exact.with_suffix(""), inputs, ["logits"])
        # Without reduce_range, the sums overflow on processors that lack VNNI.
        quantize_dynamic(
            exact,
            writer.folder / "tagger_int8.onnx",
            ["MatMul"],
            per_channel=True,
            reduce_range=True,
        )
    for layer in tagger.layers:
        for name, part in list(layer.named_children()):
            if isinstance(part, nn.Linear):
                setattr(layer, name, _Widened(part))
    export_graph(tagger, writer.folder / "tagger", inputs, ["logits"])


def _rounded(weights: Tensor) -> tuple[Tensor, Tensor]:
    scales = weights.detach().abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127
    return (weights.detach() / scales).round().to(torch.int8), scales
