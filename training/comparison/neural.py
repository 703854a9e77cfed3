"""Trains the paper's four networks, all alike: Adam at 0.001, eight notes a step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from app.arrays import Floats, Ints
from training.coding.real_notes import padded
from training.comparison.networks import Acnn, Cnn
from training.comparison.task import Scorer, Task
from training.evaluation.groups import UNRANKED
from training.zagcnn.checkpoint import Checkpoint
from training.zagcnn.graph import LabelGraph
from training.zagcnn.model import NoteModel, Sizes, Zagcnn
from training.zagcnn.trainer import Batch, EarlyStop, Schedule, train

_NOTES_A_STEP = 8
_LEARNING_RATE = 1e-3
_UNSEEN_A_STEP = 512
_PATIENCE = 5
# Attention holds notes x labels x words numbers, and scoring keeps it under this many.
_MOST_ATTENTION = 2**27


@dataclass(frozen=True)
class Settings:
    sizes: Sizes
    word_vectors: Floats
    epochs: int
    seed: int


def fit_network(name: str, task: Task, settings: Settings, checkpoint: Checkpoint) -> Scorer:
    torch.manual_seed(settings.seed)
    model, notes = _new_model(name, task, settings), task.train
    graph = LabelGraph(task.knowledge.titles, task.knowledge.labels.edges)
    zero_shot = isinstance(model, Zagcnn)
    offered = task.judged if zero_shot else task.seen
    unseen = np.setdiff1d(offered, np.concatenate([task.seen, task.held_out]))

    def batches(random: np.random.Generator) -> list[Batch]:
        """Every seen label, and enough others to teach that they are mostly wrong."""
        rows = random.integers(len(notes.texts), size=_NOTES_A_STEP)
        labels = np.concatenate([task.seen, random.permutation(unseen)[:_UNSEEN_A_STEP]])
        targets = np.array([np.isin(labels, notes.right[row]) for row in rows], dtype=np.float32)
        return [Batch(padded([notes.texts[row] for row in rows]), labels, targets)]

    def scorer(texts: Sequence[Ints]) -> Iterator[Floats]:
        size = max(
            _MOST_ATTENTION // (len(offered) * max(settings.sizes.filters, *map(len, texts))), 1
        )
        for first in range(0, len(texts), size):
            with torch.no_grad():
                logits = model.logits(padded(texts[first : first + size]), offered, graph)
            scores = np.full((len(logits), len(graph.titles)), UNRANKED, dtype=np.float32)
            scores[:, offered] = logits.cpu().numpy()
            yield from scores

    epoch = -(-len(notes.texts) // _NOTES_A_STEP)
    schedule = Schedule(name.upper(), settings.epochs * epoch, _LEARNING_RATE, settings.seed, epoch)
    early_stop = EarlyStop(lambda: task.validation_error(scorer), _PATIENCE)
    train(model, graph, batches, schedule, checkpoint, early_stop)
    return scorer


def _new_model(name: str, task: Task, settings: Settings) -> NoteModel:
    vectors, sizes = torch.tensor(settings.word_vectors), settings.sizes
    if name in ("cnn", "acnn"):
        shares = torch.tensor(task.knowledge.labels.counts) / len(task.train.texts)
        return (Cnn if name == "cnn" else Acnn)(vectors, sizes, shares)
    model = Zagcnn(vectors, sizes if name == "zagcnn" else replace(sizes, graph_width=0))
    model.start_as_word_matcher()
    return model
