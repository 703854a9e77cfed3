"""Labelled thoughts, from a clinic's table or the project's own, as training targets."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from notecoder.arrays import Floats
from notecoder.tables.reading import TableError, read_table
from notecoder.thoughts.encoder import in_situation
from notecoder.thoughts.features import words
from notecoder.thoughts.taxonomy import (
    CATEGORIES,
    COLUMNS_OF_CATEGORY,
    DISTORTED_COLUMN,
    ERRORS,
    OUTPUTS,
)

DATA = Path(__file__).resolve().parents[1] / "data"
UNDISTORTED = "none"
VALID_LABELS = (*ERRORS, *CATEGORIES, UNDISTORTED)


@dataclass(frozen=True)
class Example:
    """`labels` are errors or categories, most prominent first. None at all means undistorted."""

    text: str
    labels: tuple[str, ...]
    weight: float = 1.0
    situation: str = ""

    @property
    def key(self) -> tuple[str, str]:
        """The same for two copies of a thought in one situation, however they were typed."""
        return " ".join(words(self.text)), " ".join(words(self.situation))

    @property
    def reading(self) -> str:
        return in_situation(self.text, self.situation)

    @property
    def categories(self) -> set[str]:
        return {ERRORS[label].category if label in ERRORS else label for label in self.labels}


def targets(examples: Sequence[Example]) -> Floats:
    """(examples, outputs) of 1 and 0, with NaN where a category is given but not its error."""
    table = np.zeros((len(examples), len(OUTPUTS)), np.float32)
    for row, example in zip(table, examples, strict=True):
        named = [label for label in example.labels if label in ERRORS]
        for category in example.categories - {ERRORS[error].category for error in named}:
            row[COLUMNS_OF_CATEGORY[category]] = np.nan
        row[[OUTPUTS.index(error) for error in named]] = 1
        row[DISTORTED_COLUMN] = bool(example.labels)
    return table


def with_likeliest_errors(example: Example, scores: Floats) -> Example:
    """A bare category becomes the error in it that scores highest. `scores` is (outputs,)."""

    def error_for(label: str) -> str:
        columns = COLUMNS_OF_CATEGORY.get(label)
        return OUTPUTS[max(columns, key=lambda column: scores[column])] if columns else label

    covered = {ERRORS[label].category for label in example.labels if label in ERRORS}
    errors = (error_for(label) for label in example.labels if label not in covered)
    return replace(example, labels=tuple(errors))


def label_counts(examples: Sequence[Example]) -> dict[str, int]:
    """An error counts for its category too."""
    counts = Counter(
        label for e in examples for label in {*e.labels, *e.categories} or {UNDISTORTED}
    )
    return {label: counts[label] for label in VALID_LABELS}


def read_records(path: Path) -> list[Example]:
    """A thought that is repeated is kept once, or it would be tested on after being trained on."""
    examples: dict[tuple[str, str], Example] = {}
    for row in read_table(path, ["text", "labels"], ["situation"]):
        if not words(text := row.text("text").strip()):
            raise TableError(path, "'text' holds no words", row.number)
        try:
            new = Example(text, parse_labels(row.text("labels")), situation=row.text("situation"))
        except ValueError as error:
            raise TableError(path, str(error), row.number) from None
        first = examples.get(new.key, new)
        if bool(first.labels) != bool(new.labels):
            cause = f"an earlier row has this thought, and only one of them is '{UNDISTORTED}'"
            raise TableError(path, cause, row.number)
        examples[new.key] = replace(first, labels=tuple(dict.fromkeys(first.labels + new.labels)))
    if not examples:
        raise TableError(path, "it has no rows below its header")
    return list(examples.values())


def read_written() -> list[Example]:
    """The model-written thoughts that come with the project."""
    paths = sorted((DATA / "thoughts").glob("written_*.tsv"))
    return list({e.key: e for path in paths for e in read_records(path)}.values())


# Titles ("Mind reading") and British spellings are read too.
_SPELLINGS = {details.title.lower(): name for name, details in ERRORS.items()} | {
    name: name for name in VALID_LABELS
}
_ALIKE = {"[-_ ]": "[-_ ]?", "iz": "i[sz]", "ling": "ll?ing", "and": "(?:and|&)"}


def _pattern(spelling: str) -> str:
    for written, alike in _ALIKE.items():
        spelling = re.sub(written, alike, spelling)
    return rf"\b({spelling})\b"


_LABEL = re.compile("|".join(map(_pattern, _SPELLINGS)), re.I)


def parse_labels(cell: str) -> tuple[str, ...]:
    names = list(_SPELLINGS.values())
    found = [names[(match.lastindex or 0) - 1] for match in _LABEL.finditer(cell)]
    valid = f"Valid labels: {', '.join(VALID_LABELS)}"
    if unknown := re.search(r"\w[^,;|]*", _LABEL.sub(";", cell)):
        # A long cell is more likely a thought in the wrong column, which must not be repeated.
        name = unknown[0].strip()
        shown = f" '{name}'" if len(name.split()) <= 2 and len(name) <= 30 else ""
        raise ValueError(f"unknown label{shown}. {valid}")
    if not found:
        raise ValueError(f"'labels' is empty. Write '{UNDISTORTED}' if undistorted. {valid}")
    if UNDISTORTED in found and set(found) != {UNDISTORTED}:
        raise ValueError(f"'{UNDISTORTED}' cannot stand beside another label")
    return tuple(dict.fromkeys(name for name in found if name != UNDISTORTED))
