"""Measures each rule's precision on the labelled notes, and checks it on the held-out ones.

python -m benchmarks.rules OPEN_DATA [--code-system NAME] [--write PRECISION.toml]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from notecoder.code_systems.registry import load_coder
from notecoder.coders import default_bundle
from notecoder.coding.analysis import Analysis, analyse
from notecoder.coding.coder import Coder, finished_worksheet
from notecoder.coding.conventions.precision import Effect, Move, measured_precisions
from notecoder.coding.conventions.rule import Rule, Step, with_precisions
from notecoder.coding.rank.ranker import Ranker
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle
from notecoder.training.code_systems.registry import TRAINING_SYSTEMS
from notecoder.training.coding.ranker import analysed_example, unacquainted
from notecoder.training.evaluation.calibration import calibration_error

Judged = tuple[Analysis, Ranker, set[str]]  # With the note's right codes.
Precisions = dict[str, dict[Effect, float]]

# One rule's premises are another's results, so the figures take a few rounds to settle.
_ROUNDS = 3
# Every stem is completed, however unlikely, and thousands of those would hide the rest.
_LEAST_SCORE = 0.05
_HEADING = "# Written by `python -m benchmarks.rules`: see coding/conventions/precision.py.\n"


def judged_moves(
    notes: Sequence[Judged], coder: Coder, rules: Sequence[Rule]
) -> Iterator[tuple[Move, bool]]:
    knowledge = coder.knowledge
    on_stems = {rule.name for rule in rules if rule.step < Step.COMPLETE}
    for analysis, ranker, right in notes:
        stems = {knowledge.stem_label(code) for code in right if code in knowledge.labels.index}
        for move in finished_worksheet(analysis, ranker, knowledge, rules).moves.values():
            is_stem = move.rule in on_stems
            yield move, knowledge.stem_label(move.code) in stems if is_stem else move.code in right


def settled_precisions(notes: Sequence[Judged], coder: Coder) -> Precisions:
    rules = coder.knowledge.system.rules
    for _ in range(_ROUNDS):
        precisions = measured_precisions(judged_moves(notes, coder, rules))
        rules = with_precisions(rules, precisions)
    return precisions


def print_calibration(notes: Sequence[Judged], coder: Coder, rules: Sequence[Rule]) -> None:
    """Of the final scores that a rule set."""
    scored: defaultdict[str, list[tuple[float, bool]]] = defaultdict(list)
    for analysis, ranker, right in notes:
        sheet = finished_worksheet(analysis, ranker, coder.knowledge, rules)
        for code, effect in {move.code: move.effect for move in sheet.moves.values()}.items():
            if code in sheet.suggestions and sheet.suggestions[code].score >= _LEAST_SCORE:
                for row in (effect, "all"):
                    scored[row].append((sheet.suggestions[code].score, code in right))
    print("| A rule | Codes | Mean score | Right | Calibration error |\n|---|---|---|---|---|")
    for row, pairs in sorted(scored.items()):
        scores, hits = np.array(pairs).T
        figures = (scores.mean(), hits.mean(), calibration_error(scores, hits))
        print("|", " | ".join([row, str(len(pairs)), *(f"{x:.3f}" for x in figures)]), "|")


def as_toml(precisions: Precisions) -> str:
    rows = (
        f"{name} = {{ {', '.join(f'{effect} = {value}' for effect, value in row.items())} }}\n"
        for name, row in sorted(precisions.items())
    )
    return _HEADING + "".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("open_data", type=Path)
    parser.add_argument("--write", type=Path, help="Measure anew, and store the precisions here.")
    parser.add_argument("--code-system", choices=TRAINING_SYSTEMS, default="icd9cm")
    options = parser.parse_args()
    coder = load_coder(Bundle.open(default_bundle(options.code_system), "coding"), Backend())
    parts: dict[bool, list[Judged]] = {True: [], False: []}
    for note in TRAINING_SYSTEMS[options.code_system].labelled_notes(options.open_data):
        if note.part == "held_out" or options.write:
            analysis = analyse(note.text, note.encounter, coder.knowledge, coder.network)
            ranker = coder.ranker
            if note.part != "held_out" and len(analysis.candidates.labels):
                # A ranker that remembers the answers leaves a rule only its mistakes to make.
                ranker = unacquainted(ranker, analysed_example(note, analysis, coder.knowledge))
            parts[note.part == "held_out"].append((analysis, ranker, set(note.codes)))
    rules = coder.knowledge.system.rules
    if options.write:
        precisions = settled_precisions(parts[False], coder)
        options.write.write_text(as_toml(precisions), encoding="utf-8")
        rules = with_precisions(rules, precisions)
    print_calibration(parts[True], coder, rules)


if __name__ == "__main__":
    main()
