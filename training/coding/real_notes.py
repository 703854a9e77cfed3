"""Labelled notes as batches for the network: each note against the codes that it might mean."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from notecoder.arrays import Ints
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.match.matches import Matches
from notecoder.coding.match.vocabulary import PADDING
from notecoder.training.coding.labelled_notes import LabelledNote
from notecoder.training.zagcnn.trainer import Batch

_LABELS_A_NOTE = 128


class Lesson(NamedTuple):
    terms: Ints
    scored: Ints
    right: list[int]


def labels_to_score(right: Iterable[int], matches: Matches) -> Ints:
    """The right labels, then the best-matched wrong ones."""
    scored = list(dict.fromkeys([*right, *matches.label.tolist()]))
    return np.array(scored[: _LABELS_A_NOTE * 3 // 4], dtype=np.int32)


def padded(texts: Sequence[Ints]) -> Ints:
    notes = np.full((len(texts), max(1, *map(len, texts))), PADDING)
    for row, terms in zip(notes, texts, strict=True):
        row[: len(terms)] = terms
    return notes


def batch_of(
    lessons: Sequence[Lesson], random_negatives: Ints, random: np.random.Generator
) -> Batch:
    labels = random.choice(random_negatives, (len(lessons), _LABELS_A_NOTE))
    targets = np.zeros(labels.shape, dtype=np.float32)
    for row, (_, scored, right) in enumerate(lessons):
        labels[row, : len(scored)] = scored
        targets[row] = np.isin(labels[row], right)
    return Batch(padded([lesson.terms for lesson in lessons]), labels, targets)


class RealNotes:
    def __init__(self, notes: Sequence[LabelledNote], knowledge: Knowledge) -> None:
        self._lessons = []
        self._random_negatives = np.flatnonzero(knowledge.facts.ranked)
        for note in notes:
            matched_note = knowledge.phrase_finder.find(note.text)
            terms = matched_note.terms[matched_note.affirmed_positions()]
            right = note.right_labels(knowledge)
            if len(terms):
                self._lessons.append(
                    Lesson(terms, labels_to_score(right, matched_note.matches), right)
                )

    def batch(self, random: np.random.Generator, size: int) -> Batch:
        rows = random.integers(len(self._lessons), size=size)
        return batch_of([self._lessons[row] for row in rows], self._random_negatives, random)
