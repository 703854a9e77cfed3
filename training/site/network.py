"""Trains ZAGCNN on a site's notes, while it rehearses every known phrase so as to forget none."""

import math
import time
from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Floats
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.match.vocabulary import UNKNOWN
from notecoder.coding.rank.network import mean_title_vectors
from notecoder.training.coding.lexicon import Wording
from notecoder.training.coding.real_notes import batch_of
from notecoder.training.coding.synthetic import SyntheticNotes
from notecoder.training.reports import report
from notecoder.training.site.corpus import Corpus, ReadNote
from notecoder.training.site.wordings import SiteWording
from notecoder.training.zagcnn.by_length import ByLength
from notecoder.training.zagcnn.checkpoint import Checkpoint, Progress
from notecoder.training.zagcnn.graph import LabelGraph
from notecoder.training.zagcnn.model import Zagcnn
from notecoder.training.zagcnn.trainer import Batch, EarlyStop, Schedule, batch_loss, train

_NOTES_A_STEP = 8
_REHEARSED_A_STEP = 16
_FEWEST_STEPS_AN_EPOCH = 10
_MOST_STEPS_A_CHECK = 500
_PATIENCE = 3


@dataclass(frozen=True)
class Course:
    corpus: Corpus  # Its notes are the ones to learn from.
    validation: list[ReadNote]
    rehearsed: list[Wording]
    epochs: float
    learning_rate: float
    seed: int


def with_new_words(vectors: Floats, knowledge: Knowledge, wordings: list[SiteWording]) -> Floats:
    """A new word starts as the title of the code that it names, or else as any unknown word."""
    added = np.repeat(vectors[UNKNOWN][None], len(knowledge.vocabulary) - len(vectors), axis=0)
    grown = np.vstack([vectors, added], dtype=np.float32)
    usual_length = np.linalg.norm(grown[: len(vectors)], axis=1).mean()
    for wording in wordings:
        title = mean_title_vectors(grown, knowledge.titles[[wording.label]])[0]
        new_terms = [term for term in wording.terms if term >= len(vectors)]
        grown[new_terms] = title * usual_length / np.linalg.norm(title)
    return grown


def train_network(
    model: Zagcnn, graph: LabelGraph, knowledge: Knowledge, course: Course, checkpoint: Checkpoint
) -> Progress:
    corpus = course.corpus
    synthetic = SyntheticNotes(course.rehearsed, knowledge, corpus.filler)
    real = ByLength(corpus.notes, ReadNote.length, _NOTES_A_STEP)
    # The site's common codes must also be seen where they are wrong.
    used = [label for note in corpus.notes for label in note.right]
    ranked = np.flatnonzero(knowledge.facts.ranked)
    random_negatives = np.concatenate([ranked, used[:: len(used) // len(ranked) + 1]])

    drawn, started = 0, time.perf_counter()

    def batch(notes: list[ReadNote], random: np.random.Generator) -> Batch:
        return batch_of([note.lesson() for note in notes], random_negatives, random)

    def validation_loss() -> float:
        random = np.random.default_rng(0)
        return sum(
            batch_loss(model, graph, batch(notes, random)).item() * len(notes)
            for notes in ByLength(course.validation, ReadNote.length, _NOTES_A_STEP)
        ) / len(course.validation)

    def batches(random: np.random.Generator) -> list[Batch]:
        nonlocal drawn
        drawn += len(notes := real.draw(random))
        return [batch(notes, random), synthetic.batch(random, _REHEARSED_A_STEP)]

    epoch = max(len(real), _FEWEST_STEPS_AN_EPOCH)
    check_every = min(epoch, _MOST_STEPS_A_CHECK)
    steps = math.ceil(course.epochs * epoch)
    schedule = Schedule("Learning", steps, course.learning_rate, course.seed, check_every)
    early_stop = EarlyStop(validation_loss, _PATIENCE) if course.validation else None
    progress = train(model, graph, batches, schedule, checkpoint, early_stop)
    report(f"Learned from {drawn / (time.perf_counter() - started):.1f} notes a second.")
    return progress
