"""Trains the paper's four networks, all alike: Adam at 0.001, eight notes a step."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch

from notecoder.arrays import Floats, Ints
from notecoder.training.coding.real_notes import padded
from notecoder.training.comparison.networks import Acnn, Cnn
from notecoder.training.comparison.task import Scorer, Task
from notecoder.training.evaluation.groups import UNRANKED
from notecoder.training.precision import mixed_precision
from notecoder.training.zagcnn.by_length import ByLength
from notecoder.training.zagcnn.checkpoint import Checkpoint
from notecoder.training.zagcnn.graph import LabelGraph
from notecoder.training.zagcnn.model import NoteModel, Sizes, Zagcnn
from notecoder.training.zagcnn.trainer import Batch, EarlyStop, Schedule, train

_NOTES_A_STEP = 8
_LEARNING_RATE = 1e-3
_UNSEEN_SHARE = 1 / 6
_PATIENCE = 5


@dataclass(frozen=True)
class Settings:
    sizes: Sizes
    word_vectors: Floats
    epochs: float
    seed: int
    sampled_labels: int | None = None  # The paper scores them all at every step.


def fit_network(name: str, task: Task, settings: Settings, checkpoint: Checkpoint) -> Scorer:
    torch.manual_seed(settings.seed)
    model, notes = _new_model(name, task, settings), task.train
    graph = LabelGraph(task.knowledge.titles, task.knowledge.labels.edges)
    zero_shot = isinstance(model, Zagcnn)
    offered = task.judged if zero_shot else task.seen
    unseen = np.setdiff1d(offered, np.concatenate([task.seen, task.held_out]))

    by_length = ByLength(range(len(notes.texts)), lambda row: len(notes.texts[row]), _NOTES_A_STEP)

    def batches(random: np.random.Generator) -> list[Batch]:
        rows = by_length.draw(random)
        seen = random.permutation(task.seen)[: settings.sampled_labels]
        # A few unseen labels teach that those are mostly wrong.
        others = random.permutation(unseen)[: math.ceil(_UNSEEN_SHARE * len(seen))]
        labels = np.unique(np.concatenate([seen, others, *(notes.right[row] for row in rows)]))
        targets = np.array([np.isin(labels, notes.right[row]) for row in rows], dtype=np.float32)
        return [Batch(padded([notes.texts[row] for row in rows]), labels, targets)]

    def scorer(texts: Sequence[Ints], labels: Ints = offered) -> Iterator[Floats]:
        with torch.no_grad():
            score = model.scorer(labels, graph)
        for text in texts:
            scores = np.full(len(graph.titles), UNRANKED, dtype=np.float32)
            with torch.no_grad(), mixed_precision(model.word_vectors.device):
                scores[labels] = score(padded([text]))[0].float().cpu().numpy()
            yield scores

    epoch = len(by_length)
    schedule = Schedule(
        name.upper(), math.ceil(settings.epochs * epoch), _LEARNING_RATE, settings.seed, epoch
    )
    early_stop = EarlyStop(
        lambda: task.validation_error(partial(scorer, labels=task.seen)), _PATIENCE
    )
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
