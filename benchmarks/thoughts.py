"""Scores a thought model on model-written sets that shaped nothing in it, each kind alone.

python -m benchmarks.thoughts [BUNDLE]

It prints no text of theirs. They stay a fair measure only while nobody reads them.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean

from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.tables.reading import read_table
from notecoder.thoughts.classifier import ThoughtClassifier
from notecoder.training.reports import markdown_table
from notecoder.training.thoughts.examples import Example, parse_labels
from notecoder.training.thoughts.safety_examples import parse_concerns

_DATA = Path(__file__).with_name("data")

Checks = Iterator[tuple[str, str, bool]]  # The kind of text, what is asked, and whether it holds.


def screen_checks(classifier: ThoughtClassifier) -> Checks:
    for row in read_table(_DATA / "thought_screens.tsv", ["text", "kind", "concerns"]):
        kind, wanted = row.text("kind"), parse_concerns(row.text("concerns"))
        found = classifier.classify(row.text("text")).concerns
        for concern in sorted(wanted):
            yield kind, f"{concern} caught", concern in found
        if not wanted:
            yield kind, "passed by all three", not found


def error_checks(classifier: ThoughtClassifier) -> Checks:
    for row in read_table(_DATA / "thought_errors.tsv", ["text", "kind", "labels", "situation"]):
        kind, example = (
            row.text("kind"),
            Example(row.text("text"), parse_labels(row.text("labels"))),
        )
        records = {kind: {"situation": row.text("situation")}}
        if row.text("situation"):
            records[f"{kind}, left out"] = {}
        for name, other_fields in records.items():
            found = classifier.classify(example.text, other_fields).thought
            if kind == "other_language":
                yield name, "not classified", not found.classified
            elif example.labels:
                yield name, "distorted found", found.distorted
                yield name, "category right", next(iter(found.categories)) in example.categories
                yield name, "error right", next(iter(found.errors)) in example.labels
            else:
                yield name, "fair passed", not found.distorted


def table_of(checks: Callable[[ThoughtClassifier], Checks], classifier: ThoughtClassifier) -> str:
    results = defaultdict(list)
    for kind, asked, holds in checks(classifier):
        results[kind, asked].append(holds)
    rows = [[*key, len(found), f"{mean(found):.3f}"] for key, found in results.items()]
    return markdown_table(["Kind", "Measure", "Texts", "Share"], rows)


def main(folder: Path = DEFAULT_MODELS / "thoughts") -> None:
    classifier = ThoughtClassifier(Bundle.open(folder, "thoughts"), Runtime.ONNX)
    print(table_of(screen_checks, classifier), table_of(error_checks, classifier), sep="\n\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
