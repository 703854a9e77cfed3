"""Rankers for a site's model, and their scores on its validation notes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from notecoder.coding.analysis import analyse
from notecoder.coding.coder import finished_worksheet
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import PROCEDURE, Kind
from notecoder.coding.rank.network import Network
from notecoder.coding.rank.ranker import Ranker
from notecoder.training.coding.labelled_notes import LabelledNote
from notecoder.training.coding.ranker import Example, example_of
from notecoder.training.evaluation.coding import Outcome, measure, outcome_of
from notecoder.training.reports import track
from notecoder.training.site.notes import SiteNote


@dataclass(frozen=True)
class Examiner:
    """Runs a model on notes. The site's codes speak only of the `kinds` that it has."""

    knowledge: Knowledge
    network: Network
    kinds: set[Kind]

    def judged(self, notes: Sequence[SiteNote]) -> Iterator[Example]:
        is_procedure = self.knowledge.facts.role == PROCEDURE
        judged = np.where(is_procedure, "procedure" in self.kinds, "diagnosis" in self.kinds)
        for example in self.examples(note.labelled() for note in track(notes, "Ranking")):
            yield replace(example, judged=judged[example.placements.labels])

    def examples(self, notes: Iterable[LabelledNote]) -> Iterator[Example]:
        return (example_of(note, self.knowledge, self.network) for note in notes)

    def unjudged(self, notes: Iterable[LabelledNote]) -> Iterator[Example]:
        return (replace(e, judged=np.zeros_like(e.judged)) for e in self.examples(notes))

    def scores(
        self, notes: Sequence[SiteNote], rankers: Sequence[Ranker]
    ) -> list[dict[str, float]]:
        outcomes: list[list[Outcome]] = [[] for _ in rankers]
        for note in track(notes, "Validating"):
            analysis = analyse(note.text, note.encounter, self.knowledge, self.network)
            for ranker, found in zip(rankers, outcomes, strict=True):
                sheet = finished_worksheet(analysis, ranker, self.knowledge)
                found.append(outcome_of(sheet, [{code} for code in note.codes], self.kinds))
        return [measure(found) for found in outcomes]
