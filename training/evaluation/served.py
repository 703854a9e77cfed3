"""Measures a bundle as it is served: candidates, network, ranker and rules."""

from collections.abc import Iterator, Sequence

import numpy as np

from notecoder.arrays import Floats, Ints
from notecoder.code_systems.icd9cm.notation import Kind, kind_of
from notecoder.coding.analysis import analyse
from notecoder.coding.coder import Coder, worked_sheet
from notecoder.coding.encounter import Encounter
from notecoder.coding.labels import LabelSpace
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


def labels_of_kinds(labels: LabelSpace, kinds: set[Kind]) -> Ints:
    return np.array([i for i in labels.billable_labels if kind_of(labels.codes[i]) in kinds])


def measure_bundle(
    bundle: Bundle, notes: Sequence[SiteNote], kinds: set[Kind]
) -> tuple[dict[str, Figures], dict[str, Pool]]:
    coder = Coder(bundle, Backend())
    labels = coder.knowledge.labels
    right = [coded_labels(note, labels) for note in notes]
    pools = pools_of(labels, labels_of_kinds(labels, kinds), right)
    figures = measure_groups(_scores(coder, notes), right, pools, coder.ranker.threshold)
    return {"Random": random_figures(right, pools), bundle.manifest.name: figures}, pools


def _scores(coder: Coder, notes: Sequence[SiteNote]) -> Iterator[Floats]:
    knowledge = coder.knowledge
    for note in track(notes, "Coding"):
        analysis = analyse(note.text, Encounter(note.setting), knowledge, coder.network)
        scores = np.full(len(knowledge.labels), UNRANKED)
        for suggestion in worked_sheet(analysis, coder.ranker, knowledge).listed():
            scores[knowledge.labels.index[suggestion.code]] = suggestion.score
        yield scores
