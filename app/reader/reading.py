"""The reader's answers for one note."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from notecoder.arrays import Floats, Ints
from notecoder.reader.answers import ATTRIBUTES, COLUMNS, Status
from notecoder.text import assertion

_FLAGS = {
    Status.PRESENT: 0,
    Status.PROBABLE: assertion.UNCERTAIN,
    Status.PAST: assertion.HISTORICAL,
    Status.CONSIDERED: assertion.CONSIDERED,
    Status.DENIED: assertion.NEGATED,
    Status.PLANNED: assertion.PLANNED,
    Status.FAMILY: assertion.FAMILY,
    Status.OTHER: assertion.SOMEONE_ELSE,
    Status.NAMED: assertion.HYPOTHETICAL,
    Status.HOMONYM: assertion.OTHER_SENSE,
}
_IS_OWN = np.isin(list(Status), [Status.PRESENT, Status.PROBABLE, Status.PAST])
# Only a word that is less likely than this to be the patient's own is ruled out.
_LEAST_OWN = 0.25
_LEAST_OWN_IF_DENIED = 0.5  # Where a cue word denies it too.
# Below this, the reader's onset is right only half of the time.
_LEAST_CHANCE = {"onset": 0.9}


@dataclass(frozen=True)
class Reading:
    logits: Floats  # (words, OUTPUTS)
    cues: Ints  # Each word's flags, by the cue words alone.

    @cached_property
    def chances(self) -> Floats:
        """(words, statuses)"""
        return _softmax(self.logits[:, COLUMNS["status"]])

    def statuses(self) -> Ints:
        least = np.where(self.cues & assertion.NEGATED, _LEAST_OWN_IF_DENIED, _LEAST_OWN)
        is_own = self.chances @ _IS_OWN >= least
        return np.asarray((self.chances * (is_own[:, None] == _IS_OWN)).argmax(axis=1))

    def flags(self) -> Ints:
        return np.array([_FLAGS[status] for status in Status])[self.statuses()]

    def attributes(self, words: Sequence[int]) -> dict[str, str]:
        """Of the mention that has these words. One that is not stated is empty."""
        logits = self.logits[list(words)].mean(axis=0)
        stated = {}
        for name, values in ATTRIBUTES.items():
            chances = _softmax(logits[COLUMNS[name]])
            is_sure = chances.max() >= _LEAST_CHANCE.get(name, 0)
            stated[name] = values[chances.argmax()] if is_sure else ""
        return stated


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits.clip(max=50))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
