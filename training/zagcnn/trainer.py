"""The training loop: sampled labels, binary cross-entropy, early stopping and checkpoints."""

import os
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from notecoder.arrays import Floats, Ints
from notecoder.training.precision import mixed_precision
from notecoder.training.reports import track
from notecoder.training.zagcnn.checkpoint import Checkpoint, Progress
from notecoder.training.zagcnn.graph import LabelGraph
from notecoder.training.zagcnn.model import NoteModel

_WARM_UP_STEPS = 50
# On a CPU, PyTorch and oneDNN each keep a kernel for the last 1,024 shapes. Batches seldom repeat
# one, so at that size the caches only hold on to gigabytes.
_KERNEL_CACHES = {"LRU_CACHE_CAPACITY": "32", "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "32"}


@dataclass(frozen=True)
class Batch:
    notes: Ints  # (B, n) word indices
    labels: Ints  # The labels to score: (B, L), or (L,) for all the notes.
    targets: Floats  # (B, L)


@dataclass(frozen=True)
class Schedule:
    name: str
    steps: int
    learning_rate: float
    seed: int
    checkpoint_every: int = 500

    def rate(self, step: int) -> float:
        """A short warm-up, then a straight line down to zero."""
        warm_up = min(_WARM_UP_STEPS, self.steps / 3)
        return self.learning_rate * min((step + 1) / warm_up, 1 - step / self.steps)


@dataclass(frozen=True)
class EarlyStop:
    """`error` is measured at the start and at each checkpoint, and the best weights are kept."""

    error: Callable[[], float]
    patience: int


def train(
    model: NoteModel,
    graph: LabelGraph,
    make_batches: Callable[[np.random.Generator], list[Batch]],
    schedule: Schedule,
    checkpoint: Checkpoint,
    early_stop: EarlyStop | None = None,
) -> Progress:
    """Each step has its own seed, so a resumed run ends where an unbroken one would."""
    for variable, capacity in _KERNEL_CACHES.items():
        os.environ.setdefault(variable, capacity)
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    optimizer = torch.optim.Adam(model.parameters(), fused=True)
    progress = checkpoint.resume(model, optimizer)
    if early_stop and not progress.errors:
        _validate(model, early_stop, progress)
    steps = range(progress.step, schedule.steps)
    for step in track(steps, schedule.name, schedule.steps, progress.step):
        if early_stop and progress.checks_since_best >= early_stop.patience:
            break
        random = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(int(random.integers(2**31)))
        for group in optimizer.param_groups:
            group["lr"] = schedule.rate(step)
        model.train()
        optimizer.zero_grad()
        for batch in make_batches(random):
            batch_loss(model, graph, batch).backward()
        optimizer.step()
        progress.step = step + 1
        if progress.step % schedule.checkpoint_every == 0 or progress.step == schedule.steps:
            if early_stop:
                _validate(model, early_stop, progress)
            checkpoint.save(model, optimizer, progress)
    if progress.best_weights:
        model.load_state_dict(progress.best_weights)
    model.eval()
    return progress


@torch.no_grad()
def _validate(model: NoteModel, early_stop: EarlyStop, progress: Progress) -> None:
    model.eval()
    progress.errors.append(early_stop.error())
    if not progress.checks_since_best:
        progress.best_weights = {name: w.clone() for name, w in model.state_dict().items()}


def batch_loss(model: NoteModel, graph: LabelGraph, batch: Batch) -> Tensor:
    with mixed_precision(model.word_vectors.device):
        logits = model.scorer(batch.labels, graph)(batch.notes)
    targets = torch.as_tensor(batch.targets, device=logits.device)
    loss = functional.binary_cross_entropy_with_logits(logits.float(), targets, reduction="sum")
    return loss / len(targets)
