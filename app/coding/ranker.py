"""Turns candidates' features into the chance that a coder assigns each code."""

from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Array, Floats, Ints
from notecoder.coding.features import NO_RECORD, Features
from notecoder.coding.label_facts import LabelFacts
from notecoder.coding.rivalry import Footprints, rivalry_features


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

    def chances(self, features: Features, prints: Footprints, facts: LabelFacts) -> Floats:
        inputs = ranker_inputs(features, self.record)
        rivalry = rivalry_features(prints, self.alone(inputs), facts)
        logits = self.among_rivals(np.hstack([inputs, rivalry]))
        return np.asarray(1 / (1 + np.exp(-logits.clip(-30, 30))))

    def arrays(self) -> dict[str, Array]:
        return {
            f"{part}.{name}": array
            for part, arrays in vars(self).items()
            for name, array in vars(arrays).items()
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Ranker":
        def part(name: str) -> dict[str, Array]:
            prefix = f"{name}."
            return {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}

        return cls(
            TrackRecord(**part("record")),
            Perceptron(**part("alone")),
            Perceptron(**part("among_rivals")),
        )


def ranker_inputs(features: Features, record: TrackRecord) -> Floats:
    return np.hstack([features.columns, record.features(features.record_keys)], dtype=np.float32)
