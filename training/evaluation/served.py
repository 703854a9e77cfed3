"""Measures a bundle as it is served: candidates, network, ranker and rules."""

from collections.abc import Iterator, Sequence

import numpy as np

from notecoder.arrays import Floats, Ints
from notecoder.code_systems.registry import load_coder
from notecoder.coding.analysis import analyse
from notecoder.coding.coder import Coder, finished_worksheet
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import Kind
from notecoder.coding.labels.space import LabelSpace
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle
from notecoder.training.evaluation.groups import (
    UNRANKED,
    Figures,
    Pool,
    measure_groups,
    pools_of,
    random_figures,
)
from notecoder.training.reports import track
from notecoder.training.site.notes import SiteNote


def coded_labels(note: SiteNote, labels: LabelSpace) -> Ints:
    return np.array([labels.index[code] for code in note.codes])


def labels_of_kinds(knowledge: Knowledge, kinds: set[Kind]) -> Ints:
    return np.array(
        [i for i in knowledge.labels.billable_labels if knowledge.facts.kind(i) in kinds]
    )


def measure_bundle(
    bundle: Bundle, notes: Sequence[SiteNote], kinds: set[Kind]
) -> tuple[dict[str, Figures], dict[str, Pool]]:
    coder = load_coder(bundle, Backend())
    labels = coder.knowledge.labels
    right = [coded_labels(note, labels) for note in notes]
    pools = pools_of(labels, labels_of_kinds(coder.knowledge, kinds), right)
    figures = measure_groups(_scores(coder, notes), right, pools, coder.ranker.threshold)
    return {"Random": random_figures(right, pools), bundle.manifest.name: figures}, pools


def _scores(coder: Coder, notes: Sequence[SiteNote]) -> Iterator[Floats]:
    knowledge = coder.knowledge
    for note in track(notes, "Coding"):
        analysis = analyse(note.text, note.encounter, knowledge, coder.network)
        scores = np.full(len(knowledge.labels), UNRANKED)
        for suggestion in finished_worksheet(analysis, coder.ranker, knowledge).listed():
            scores[knowledge.labels.index[suggestion.code]] = suggestion.score
        yield scores
