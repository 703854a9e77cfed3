"""Fine-tunes a small sentence encoder on thinking errors and safety concerns, and exports it."""

import json
import os
import random
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from notecoder.runtime.bundle_writer import BundleWriter
from notecoder.thoughts.encoder import MAX_PIECES, word_pieces
from notecoder.thoughts.taxonomy import ERRORS, Concern
from notecoder.training.export import export_graph
from notecoder.training.precision import mixed_precision
from notecoder.training.pretrained import load_bert
from notecoder.training.thoughts.examples import UNDISTORTED

_CLASSES = (*ERRORS, UNDISTORTED)
_LAYERS, _PIECES = 9, 17_000  # What a bundle has room for.
_BATCH = 32
# The lower layers stay as they are, which saves a third of the time.
_TUNED_LAYERS = 6
_LEARNING_RATE = 1.5e-4
_HEAD_LEARNING_RATE = 3e-3
# Unit vectors alone would give logits too flat to learn from.
_LOGIT_SCALE = 10
# Errors overlap, and people draw the lines between them elsewhere than the training labels do.
_LABEL_SMOOTHING = 0.1


@dataclass(frozen=True)
class Lesson:
    """One text to learn from. None means that the answer is not known."""

    text: str
    errors: tuple[str, ...] | None
    concerns: frozenset[Concern] | None


class MeanPooled(nn.Module):
    def __init__(self, transformer: nn.Module) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """(texts, pieces) twice -> (texts, width), of unit length"""
        states = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state
        if mask is not None:
            states = states * mask.unsqueeze(2)
        return nn.functional.normalize(states.float().sum(dim=1), dim=1)


def load_pretrained(name: str, texts: Iterable[str]) -> tuple[MeanPooled, Tokenizer]:
    """Any BERT. `texts` decide which of its word pieces are kept."""
    transformer, tokenizer = load_bert(name, texts, _PIECES)
    layers = transformer.get_submodule("encoder.layer")
    assert isinstance(layers, nn.ModuleList)
    del layers[_LAYERS:]
    return MeanPooled(transformer), tokenizer


def fine_tune(
    encoder: MeanPooled,
    tokenizer: Tokenizer,
    epochs: Sequence[Sequence[Lesson]],
    report: Callable[[str], None],
) -> None:
    """The heads used here are thrown away: the SVMs take their place."""
    torch.manual_seed(0)
    width = encoder(*pad([[0]])).shape[1]
    head = nn.Linear(width, len(_CLASSES) + len(Concern))
    # With the word vectors fixed, words that training never sees stay comparable with the rest.
    layers = list(encoder.get_submodule("transformer.encoder.layer").children())
    tuned = [p for layer in layers[-_TUNED_LAYERS:] for p in layer.parameters()]
    encoder.requires_grad_(False)
    groups = [p.requires_grad_() for p in tuned], list(head.parameters())
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], fused=True)
    batched = [_batches(lessons, tokenizer, seed) for seed, lessons in enumerate(epochs)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [_LEARNING_RATE, _HEAD_LEARNING_RATE],
        total_steps=sum(map(len, batched)),
        pct_start=0.1,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    encoder.train()
    for epoch, batches in enumerate(batched, 1):
        losses = []
        for windows, lessons in batches:
            with mixed_precision(torch.device("cpu")):
                vectors = encoder(*pad(windows))
            loss = _loss(head(vectors * _LOGIT_SCALE), lessons)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(tuned, 1.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        report(f"Encoder epoch {epoch} of {len(batched)}: loss {np.mean(losses):.3f}")
    encoder.eval()


def write_encoder(encoder: MeanPooled, tokenizer: Tokenizer, writer: BundleWriter) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, at import.
    from onnxruntime.quantization import quantize_dynamic

    inputs = {"ids": (torch.ones(1, MAX_PIECES, dtype=torch.int64), {1: "pieces"})}
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "encoder.onnx"
        export_graph(encoder, exact.with_suffix(""), inputs, ["vector"])
        # Without reduce_range, the sums overflow on processors that lack VNNI.
        quantize_dynamic(exact, writer.folder / "encoder.onnx", per_channel=True, reduce_range=True)
    writer.table("tokenizer", json.loads(tokenizer.to_str()))


def pad(windows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """Ids and their mask, both (windows, longest window)."""
    ids = nn.utils.rnn.pad_sequence([torch.tensor(w) for w in windows], True, padding_value=-1)
    return ids.clamp(min=0), (ids >= 0).long()


def _batches(
    lessons: Sequence[Lesson], tokenizer: Tokenizer, seed: int
) -> list[tuple[list[list[int]], list[Lesson]]]:
    """Batches of texts of about one length, in random order."""
    chance = random.Random(seed)
    pieces = [(word_pieces(tokenizer, lesson.text)[0], lesson) for lesson in lessons]
    pieces.sort(key=lambda item: len(item[0]) * chance.uniform(0.85, 1.15))
    runs = [pieces[first : first + _BATCH] for first in range(0, len(pieces), _BATCH)]
    chance.shuffle(runs)
    return [([ids for ids, _ in run], [lesson for _, lesson in run]) for run in runs]


def _loss(logits: Tensor, lessons: Sequence[Lesson]) -> Tensor:
    """`logits` is (texts, classes + concerns)."""
    shares = torch.zeros(len(lessons), len(_CLASSES))
    for row, lesson in zip(shares, lessons, strict=True):
        if lesson.errors is not None:
            for rank, error in enumerate(lesson.errors or [UNDISTORTED]):
                row[_CLASSES.index(error)] = 1 if rank else 1.5  # The first is the most prominent.
    shares = nn.functional.normalize(shares, p=1, dim=1)
    shares = shares.lerp(shares.mean(dim=1, keepdim=True), _LABEL_SMOOTHING)
    error_logits, concern_logits = logits.split([len(_CLASSES), len(Concern)], dim=1)
    error_loss = nn.functional.cross_entropy(error_logits, shares)
    concern_loss = nn.functional.binary_cross_entropy_with_logits(
        concern_logits,
        torch.tensor(
            [[float(c in (lesson.concerns or ())) for c in Concern] for lesson in lessons]
        ),
        weight=torch.tensor([[float(lesson.concerns is not None)] for lesson in lessons]),
    )
    return error_loss + 2 * len(Concern) * concern_loss
