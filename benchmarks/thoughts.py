"""Scores a thought model on model-written sets that shaped nothing in it, each kind alone.

python -m benchmarks.thoughts [BUNDLE]

It prints no text of theirs. They stay a fair measure only while nobody reads them.
"""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from statistics import mean, median, quantiles

from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.tables.reading import read_table
from notecoder.thoughts.classifier import ThoughtClassifier
from notecoder.training.reports import markdown_table
from notecoder.training.thoughts.examples import Example, parse_labels
from notecoder.training.thoughts.safety_examples import parse_concerns

_DATA = Path(__file__).with_name("data")
_IDLE_SITUATIONS = (
    "I was at home in the evening.",
    "On the bus",
    "Got my mark back",
    "I was talking to a colleague.",
    "Tuesday, after lunch",
)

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


def thoughts_of(kind: str) -> list[str]:
    rows = read_table(_DATA / "thought_errors.tsv", ["text", "kind"])
    return [row.text("text") for row in rows if row.text("kind") == kind]


def hiding_checks(classifier: ThoughtClassifier) -> Checks:
    """Whether an error is still found beside words that have no bearing on it."""
    chance, fair = random.Random(0), thoughts_of("realistic")
    for text, situation in zip(thoughts_of("distorted"), cycle(_IDLE_SITUATIONS)):
        pair = chance.sample([text, chance.choice(fair)], 2)
        joined = classifier.classify(" ".join(part.rstrip(".") + "." for part in pair)).thought
        yield "beside a fair thought", "distorted found", joined.distorted
        placed = classifier.classify(text, {"situation": situation}).thought
        yield "in an unrelated situation", "distorted found", placed.distorted


def timing(classifier: ThoughtClassifier) -> str:
    """CPU time, which a busy machine changes less than it does the time on the clock."""
    spent = []
    for text in thoughts_of("realistic") + thoughts_of("distorted"):
        start = time.process_time()
        classifier.classify(text)
        spent.append(1000 * (time.process_time() - start))
    usual, slow = median(spent), quantiles(spent, n=20)[-1]
    return f"CPU time of {len(spent)} thoughts: median {usual:.1f} ms, 95% under {slow:.1f} ms."


def table_of(checks: Callable[[ThoughtClassifier], Checks], classifier: ThoughtClassifier) -> str:
    results = defaultdict(list)
    for kind, asked, holds in checks(classifier):
        results[kind, asked].append(holds)
    rows = [[*key, len(found), f"{mean(found):.3f}"] for key, found in results.items()]
    return markdown_table(["Kind", "Measure", "Texts", "Share"], rows)


def main(folder: Path = DEFAULT_MODELS / "thoughts") -> None:
    classifier = ThoughtClassifier(Bundle.open(folder, "thoughts"), Runtime.ONNX)
    for checks in (screen_checks, error_checks, hiding_checks):
        print(table_of(checks, classifier), end="\n\n")
    print(timing(classifier))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
