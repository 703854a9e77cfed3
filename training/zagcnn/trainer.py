"""The training loop: sampled labels, binary cross-entropy, and checkpoints to resume from."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from torch import Tensor
from torch.nn import functional

from app.arrays import Floats, Ints
from app.errors import UserError
from training.zagcnn.model import Zagcnn

CHECKPOINT_VERSION = 1


@dataclass(frozen=True)
class Batch:
    notes: Ints  # (B, n) word indices
    labels: Ints  # (B, L): the labels to score for each note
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
        return self.learning_rate * min((step + 1) / 50, 1 - step / self.steps)


@dataclass(frozen=True)
class LabelGraph:
    titles: Ints  # (labels, words), padded with 0
    edges: Ints  # (edges, 2): child, parent

    def around(self, labels: Ints) -> tuple["LabelGraph", Ints]:
        """The part within two edges of `labels`, which is all that two graph layers see, and
        where `labels` are in it."""
        kept = np.zeros(len(self.titles), dtype=bool)
        kept[labels] = True
        for _ in range(2):
            edges = self.edges[kept[self.edges[:, 0]] | kept[self.edges[:, 1]]]
            kept[edges] = True
        place = kept.cumsum() - 1
        return LabelGraph(self.titles[kept], place[edges]), place[labels]


def train(
    model: Zagcnn,
    graph: LabelGraph,
    make_batches: Callable[[np.random.Generator], list[Batch]],
    schedule: Schedule,
    checkpoint: Path,
    fingerprint: str,
) -> None:
    """Each step has its own seed, so a resumed run ends where an unbroken one would.

    `fingerprint` stands for the data and settings, which must not change across a resume.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    model.to(device).train()
    optimizer = torch.optim.Adam(model.parameters(), fused=True)
    done = _resume(checkpoint, fingerprint, model, optimizer) if checkpoint.exists() else 0
    steps = range(done, schedule.steps)
    for step in track(steps, schedule.name, total=schedule.steps, completed=done):
        random = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(int(random.integers(2**31)))
        for group in optimizer.param_groups:
            group["lr"] = schedule.rate(step)
        optimizer.zero_grad()
        for batch in make_batches(random):
            batch_loss(model, graph, batch).backward()
        optimizer.step()
        if (step + 1) % schedule.checkpoint_every == 0 or step + 1 == schedule.steps:
            _save(checkpoint, fingerprint, step + 1, model, optimizer)
    model.cpu().eval()


def batch_loss(model: Zagcnn, graph: LabelGraph, batch: Batch) -> Tensor:
    device = model.word_vectors.device
    part, places = graph.around(batch.labels)
    titles, edges, labels, notes, targets = (
        torch.as_tensor(array, device=device)
        for array in (part.titles, part.edges, places, batch.notes, batch.targets)
    )
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_bfloat16(device)):
        logits = model(notes, functional.embedding(labels, model.label_vectors(titles, edges)))
    loss = functional.binary_cross_entropy_with_logits(logits.float(), targets, reduction="sum")
    return loss / len(notes)


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def _save(
    path: Path, fingerprint: str, step: int, model: Zagcnn, optimizer: torch.optim.Optimizer
) -> None:
    state = {
        "format_version": CHECKPOINT_VERSION,
        "fingerprint": fingerprint,
        "step": step,
        "model": model.state_dict(),
        "optimizer": optimizer.state_dict(),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


def _resume(path: Path, fingerprint: str, model: Zagcnn, optimizer: torch.optim.Optimizer) -> int:
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    except Exception:  # torch raises a different error for each kind of damage.
        raise UserError(f"The checkpoint {path} is damaged. Delete it to start again.") from None
    if state["format_version"] > CHECKPOINT_VERSION:
        raise UserError(f"The checkpoint {path} needs a newer notecoder.")
    if state["fingerprint"] != fingerprint:
        raise UserError(
            f"The checkpoint {path} is from other data or settings. Delete it to start again."
        )
    model.load_state_dict(state["model"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["step"])
