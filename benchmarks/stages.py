"""What each stage of the default model adds, on files of coded notes.

python -m benchmarks.stages OPEN_DATA NOTES.jsonl...

A line of NOTES is {"text", "setting", "kinds": ["diagnosis"], "gold": [{"codes": [...]}]}, where
any one of an entry's codes is right. With ZAGCNN and without it, a ranker is fitted anew to the
same notes. The last row is the model as it ships.
"""

import json
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from notecoder.arrays import Floats, Ints
from notecoder.code_systems.registry import load_coder
from notecoder.coding.analysis import analyse
from notecoder.coding.coder import Coder, finished_worksheet
from notecoder.coding.conventions.rule import Rule
from notecoder.coding.encounter import Encounter
from notecoder.coding.match.matches import Matches
from notecoder.coding.match.phrase_finder import MatchedNote
from notecoder.coding.rank.network import UNREAD_LOGIT, Network, NetworkScores
from notecoder.coding.rank.ranker import Ranker
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.text.assertion import NOT_THE_CASE
from notecoder.training.code_systems.registry import DEFAULT_SYSTEM
from notecoder.training.coding.labelled_notes import LabelledNote
from notecoder.training.coding.ranker import example_of, fit_ranker
from notecoder.training.evaluation.coding import Outcome, measure, outcome_of

Row = dict[str, Any]
System = Callable[[Row, Coder], Outcome]
_LISTED = 100


class NoNetwork(Network):
    """Proposes nothing, and gives every candidate the same score."""

    def __init__(self, labels: int) -> None:
        self._labels = labels

    def propose(self, matched_note: MatchedNote) -> Floats:
        return np.full(self._labels, UNREAD_LOGIT)

    def spot(self, matched_note: MatchedNote, labels: Ints) -> Ints:
        return labels[:0]

    def score(
        self, matched_note: MatchedNote, labels: Ints, mentions: Matches | None = None
    ) -> NetworkScores:
        return NetworkScores(np.zeros(len(labels)), np.zeros(len(labels), dtype=np.int64))


def right_codes(row: Row) -> list[set[str]]:
    return [set(entry["codes"]) for entry in row["gold"]]


def by_score(row: Row, scores: Floats, coder: Coder) -> Outcome:
    codes = coder.knowledge.labels.codes
    best = [
        label
        for label in np.argsort(-scores)[:_LISTED]
        if coder.knowledge.facts.kind(label) in row["kinds"]
    ]
    return Outcome([(codes[label], 0) for label in best], right_codes(row), threshold=1)


def network_alone(row: Row, coder: Coder) -> Outcome:
    """ZAGCNN's logit for every code, with no phrase matched."""
    labels = np.flatnonzero(coder.knowledge.facts.ranked)
    scores = np.full(len(coder.knowledge.labels), -np.inf)
    scores[labels] = coder.network.score(
        coder.knowledge.phrase_finder.find(row["text"]), labels
    ).logits
    return by_score(row, scores, coder)


def overlap_alone(row: Row, coder: Coder) -> Outcome:
    """Each code's best affirmed match, with ties broken by how common the code is."""
    matches = coder.knowledge.phrase_finder.find(row["text"]).matches
    affirmed = matches.take(matches.flags & NOT_THE_CASE == 0)
    scores = np.zeros(len(coder.knowledge.labels))
    np.maximum.at(scores, affirmed.label, affirmed.quality)
    return by_score(row, scores + 0.03 * coder.knowledge.facts.log_uses * (scores > 0), coder)


def ranked(
    row: Row, coder: Coder, network: Network, ranker: Ranker, rules: Iterable[Rule] | None
) -> Outcome:
    analysis = analyse(row["text"], Encounter(row["setting"]), coder.knowledge, network)
    return outcome_of(
        finished_worksheet(analysis, ranker, coder.knowledge, rules), right_codes(row), row["kinds"]
    )


def refitted(coder: Coder, network: Network, notes: list[LabelledNote]) -> System:
    fitted, recorded = (
        [example_of(note, coder.knowledge, network) for note in notes if note.part == part]
        for part in ("ranker", "network")
    )
    ranker = fit_ranker(fitted, recorded, coder.knowledge.facts, 0, coder.ranker.threshold)
    return partial(ranked, network=network, ranker=ranker, rules=())


def main(open_data: Path, paths: list[Path]) -> None:
    coder = load_coder(Bundle.open(DEFAULT_MODELS / "coding", "coding"), Backend())
    notes = DEFAULT_SYSTEM.labelled_notes(open_data)
    systems: dict[str, System] = {
        "ZAGCNN alone": network_alone,
        "Word overlap alone": overlap_alone,
        "Overlap and ranker": refitted(coder, NoNetwork(len(coder.knowledge.labels)), notes),
        "Overlap, ZAGCNN and ranker": refitted(coder, coder.network, notes),
        "With the rules": partial(ranked, network=coder.network, ranker=coder.ranker, rules=None),
    }
    for path in paths:
        rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        for name, system in systems.items():
            print(
                path.stem, name, measure([system(row, coder) for row in rows]), sep="\t", flush=True
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
