"""Turns candidates' features into the chance that a coder assigns each code."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from notecoder.arrays import Array, Floats, Ints
from notecoder.coding.labels.facts import LabelFacts
from notecoder.coding.rank.features import NO_RECORD, Columns, Features
from notecoder.coding.rank.rivalry import Placements, rivalry_features
from notecoder.runtime.bundle import Bundle, BundleError, RankerInputs

_COLUMNS_A_RECORD = 3  # Hits, misses and their ratio.


@dataclass(frozen=True)
class TrackRecord:
    """How often a phrase, neighbouring word, label or category was right in labelled notes."""

    keys: Ints  # Sorted: key * records + record.
    hits: Floats
    seen: Floats

    @staticmethod
    def flatten(keys: Ints) -> Ints:
        return np.where(
            keys == NO_RECORD, NO_RECORD, keys * keys.shape[1] + np.arange(keys.shape[1])
        )

    def features(self, record_keys: Ints) -> Floats:
        keys = self.flatten(record_keys)
        rows = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        known = self.keys[rows] == keys
        hits, seen = self.hits[rows] * known, self.seen[rows] * known
        return np.hstack([np.log1p(hits), np.log1p(seen - hits), (hits + 0.3) / (seen + 1.5)])


@dataclass(frozen=True)
class Perceptron:
    """One hidden layer. An ensemble is stored as a single wide one."""

    hidden: Floats  # (features, units)
    hidden_bias: Floats
    output: Floats  # (units,)
    output_bias: Floats

    def __call__(self, features: Floats) -> Floats:
        units = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return np.asarray(units @ self.output + self.output_bias)


@dataclass(frozen=True)
class Ranker:
    """Two passes: each candidate alone, then beside the rivals that the first pass found."""

    record: TrackRecord
    alone: Perceptron
    among_rivals: Perceptron
    inputs: RankerInputs
    threshold: float  # A code with this chance or more is recommended.

    def chances(self, features: Features, placements: Placements, facts: LabelFacts) -> Floats:
        first = first_pass_inputs(features, self.record, self.inputs)
        rivalry = picked(
            rivalry_features(placements, self.alone(first), facts), self.inputs.rivalry
        )
        logits = self.among_rivals(np.hstack([first, rivalry]))
        return np.asarray(1 / (1 + np.exp(-logits.clip(-30, 30))))

    def arrays(self) -> dict[str, Array]:
        parts = {"record": self.record, "alone": self.alone, "among_rivals": self.among_rivals}
        return {
            f"{part}.{name}": array
            for part, arrays in parts.items()
            for name, array in vars(arrays).items()
        }

    @classmethod
    def load(cls, bundle: Bundle, offered: RankerInputs) -> "Ranker":
        arrays, inputs = bundle.arrays("ranker"), bundle.coding.ranker_inputs
        for group, names in inputs:
            if unknown := [name for name in names if name not in getattr(offered, group)]:
                cause = f"its ranker's input '{unknown[0]}' needs a newer notecoder"
                raise BundleError(bundle.folder, cause)

        def part(name: str) -> dict[str, Array]:
            prefix = f"{name}."
            return {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}

        alone, among_rivals = Perceptron(**part("alone")), Perceptron(**part("among_rivals"))
        width = len(inputs.candidate) + _COLUMNS_A_RECORD * len(inputs.track_record)
        if (len(alone.hidden), len(among_rivals.hidden)) != (width, width + len(inputs.rivalry)):
            raise BundleError(bundle.folder, "its ranker's weights do not fit the listed inputs")
        record = TrackRecord(**part("record"))
        return cls(record, alone, among_rivals, inputs, bundle.coding.threshold)


def offered_inputs(features: Features, placements: Placements, facts: LabelFacts) -> RankerInputs:
    """All that this release can tell a ranker. Any note gives the same names."""
    rivalry = rivalry_features(placements, np.zeros(len(placements.labels)), facts)
    return RankerInputs(
        candidate=list(features.columns),
        track_record=list(features.record_keys),
        rivalry=list(rivalry),
    )


def first_pass_inputs(features: Features, record: TrackRecord, inputs: RankerInputs) -> Floats:
    known = record.features(picked(features.record_keys, inputs.track_record, np.int64))
    return np.hstack([picked(features.columns, inputs.candidate), known], dtype=np.float32)


def picked(columns: Columns, names: Sequence[str], dtype: DTypeLike = np.float32) -> Array:
    """(candidates, names)"""
    return np.ascontiguousarray(np.array([columns[name] for name in names], dtype=dtype).T)
