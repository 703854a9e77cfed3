"""Cuts a pretrained encoder down to the reader's size, and fine-tunes it."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from notecoder.reader.answers import ATTRIBUTES, COLUMNS
from notecoder.reader.rows import PADDING
from notecoder.reader.windows import BLANK_LINE, NEW_CELL, NEW_LINE, TICKED, UNTICKED
from notecoder.training.precision import mixed_precision
from notecoder.training.reader.lessons import UNMARKED, Lesson
from notecoder.training.reader.network import Tagger

LAYERS, UNITS = 3, 768
_TOKENS_A_STEP = 1000
_RATE, _NEW_RATE = 3e-4, 3e-3
_DISTANCE_RATE = 3e-2
_ATTRIBUTE_WEIGHT = 0.4
_STAND_INS = {NEW_LINE: ";", BLANK_LINE: ".", NEW_CELL: "|", TICKED: "yes", UNTICKED: "no"}


def starting_model(
    bert: Any, tokenizer: Tokenizer, sample: Sequence[str]
) -> tuple[nn.EmbeddingBag, Tagger]:
    """Each layer keeps the feed-forward units that do most on `sample`."""
    layers = bert.encoder.layer[:LAYERS]
    activity = [torch.zeros(layer.intermediate.dense.out_features) for layer in layers]

    def tally(total: Tensor) -> Callable[..., None]:
        def add(_module: nn.Module, _inputs: object, units: Tensor) -> None:
            total.add_(units[0].square().sum(dim=0))

        return add

    for layer, total in zip(layers, activity, strict=True):
        layer.intermediate.register_forward_hook(tally(total))
    with torch.no_grad():
        for text in sample:
            bert(torch.tensor([tokenizer.encode(text).ids[:128]]))
        effects = [
            total.sqrt() * layer.output.dense.weight.norm(dim=0)
            for layer, total in zip(layers, activity, strict=True)
        ]
        vectors = bert.embeddings.word_embeddings.weight.clone()
        for mark, word in _STAND_INS.items():
            vectors[tokenizer.token_to_id(mark)] = vectors[tokenizer.token_to_id(word)]
    pieces = nn.EmbeddingBag.from_pretrained(vectors, False, sparse=True, padding_idx=PADDING)
    return pieces, Tagger(bert, [effect.argsort(descending=True)[:UNITS] for effect in effects])


def fine_tune(
    pieces: nn.EmbeddingBag,
    tagger: Tagger,
    epochs: Sequence[Sequence[Lesson]],
    report: Callable[[str], None],
) -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    pieces.to(device)
    tagger.to(device).train()
    rates = {"distance_bias": _DISTANCE_RATE, "hints": _NEW_RATE, "head": _NEW_RATE}
    groups = [
        {"params": [weights], "lr": rates.get(name.partition(".")[0], _RATE)}
        for name, weights in tagger.named_parameters()
    ]
    optimisers = (
        torch.optim.AdamW(groups, fused=True),
        torch.optim.SparseAdam(pieces.parameters(), _RATE),
    )
    planned = [list(_batches(lessons, random.Random(seed))) for seed, lessons in enumerate(epochs)]
    steps = sum(map(len, planned))
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(o, lambda n: min((n + 1) * 20 / steps, 1 - n / steps))
        for o in optimisers
    ]
    for epoch, batches in enumerate(planned, 1):
        losses = []
        for batch in batches:
            loss = _loss(pieces, tagger, batch)
            loss.backward()
            nn.utils.clip_grad_norm_(tagger.parameters(), 1.0)
            for optimiser, schedule in zip(optimisers, schedules, strict=True):
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
            losses.append(loss.item())
        report(f"Reader epoch {epoch} of {len(planned)}: loss {np.mean(losses):.3f}")
    pieces.cpu()
    tagger.cpu().eval()


def _batches(lessons: Sequence[Lesson], chance: random.Random) -> Iterator[list[Lesson]]:
    """Windows of about one length, in random order."""
    batches: list[list[Lesson]] = [[]]
    for lesson in sorted(lessons, key=lambda one: len(one.weights) * chance.uniform(0.92, 1.08)):
        if len(batches[-1]) * len(lesson.weights) > _TOKENS_A_STEP:
            batches.append([])
        batches[-1].append(lesson)
    yield from chance.sample(batches, len(batches))


def _loss(pieces: nn.EmbeddingBag, tagger: Tagger, batch: Sequence[Lesson]) -> Tensor:
    def stacked(arrays: Iterator[Any], filler: int = 0) -> Tensor:
        rows = [torch.from_numpy(array) for array in arrays]
        return nn.utils.rnn.pad_sequence(rows, True, filler).to(tagger.head.weight.device)

    ids = stacked(lesson.inputs.pieces for lesson in batch)
    with mixed_precision(ids.device):
        logits = tagger(
            pieces(ids.flatten(0, 1)).unflatten(0, ids.shape[:2]),
            stacked(lesson.inputs.hints for lesson in batch),
            stacked(lesson.inputs.positions for lesson in batch),  # Padding's 0 sets it apart.
        ).float()
    weights = stacked(lesson.weights for lesson in batch)
    right = stacked((lesson.statuses for lesson in batch), 1)
    chances = logits[..., COLUMNS["status"]].log_softmax(dim=2)
    losses: Tensor = -chances.masked_fill(~right, -1e4).logsumexp(dim=2)
    attributes = stacked((lesson.attributes for lesson in batch), UNMARKED)
    for column, name in enumerate(ATTRIBUTES):
        losses = losses + _ATTRIBUTE_WEIGHT * functional.cross_entropy(
            logits[..., COLUMNS[name]].transpose(1, 2), attributes[..., column], reduction="none"
        )
    return (losses * weights).sum() / weights.sum()
