"""Labelled notes as batches for the network: each note against the codes that it might mean."""

from collections.abc import Sequence

import numpy as np

from app.coding.knowledge import Knowledge
from app.coding.vocabulary import PADDING
from training.coding.labelled_notes import LabelledNote
from training.zagcnn.trainer import Batch

_LABELS_A_NOTE = 128
_LONGEST = 800


class RealNotes:
    def __init__(self, notes: Sequence[LabelledNote], knowledge: Knowledge) -> None:
        self._rows = []
        self._fallback = np.flatnonzero(knowledge.facts.ranked)
        for note in notes:
            reading = knowledge.reader.read(note.text)
            terms = reading.terms[reading.affirmed_positions()][:_LONGEST]
            right = note.right_labels(knowledge.labels)
            scored = list(dict.fromkeys([*right, *reading.matches.label.tolist()]))
            if len(terms):
                self._rows.append((terms, scored[: _LABELS_A_NOTE * 3 // 4], right))

    def batch(self, random: np.random.Generator, size: int) -> Batch:
        rows = [self._rows[row] for row in random.integers(len(self._rows), size=size)]
        notes = np.full((size, max(len(terms) for terms, _, _ in rows)), PADDING)
        labels = random.choice(self._fallback, (size, _LABELS_A_NOTE))
        targets = np.zeros(labels.shape, dtype=np.float32)
        for row, (terms, scored, right) in enumerate(rows):
            notes[row, : len(terms)] = terms
            labels[row, : len(scored)] = scored
            targets[row] = np.isin(labels[row], right)
        return Batch(notes, labels, targets)
