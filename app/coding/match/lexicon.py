"""Phrases that name codes, as arrays with one row a phrase."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from notecoder.arrays import Floats, Ints, extended
from notecoder.coding.match.vocabulary import PADDING

LONGEST_PHRASE = 8
NO_LABEL = -1


class Source(IntEnum):
    """Where a phrase came from, the most trusted first."""

    CLINICIAN = 0
    TITLE = 1
    INDEX = 2
    INCLUSION = 3
    TABLE = 4
    DIGITS = 5
    ICD10 = 6
    SYNONYM = 7
    BORROWED = 8  # A clinician's phrase for another system's equivalent code.


@dataclass(frozen=True)
class Lexicon:
    """A phrase's first term is its rarest, and must be in a note for the phrase to match."""

    terms: Ints  # (phrases, LONGEST_PHRASE)
    label: Ints
    partner: Ints  # The other half of an etiology and manifestation pair, or NO_LABEL.
    sources: Ints  # A bit for each Source that gives this phrase for this label.
    own_flags: Ints  # What the phrase itself asserts, as "family history of stroke" does.
    same_phrase_labels: Ints  # How many labels have this same phrase.
    better_sourced_labels: Ints  # How many of those have it from a more trusted source.
    term_weights: Floats  # (terms,): rarity among labels, or 0 for a word that is never matched.

    def widened(self, terms: int, weight: float) -> "Lexicon":
        """For a vocabulary that has grown to `terms`. Each new one has this `weight`."""
        weights = self.term_weights
        return replace(self, term_weights=extended(weights, np.full(terms - len(weights), weight)))

    def with_phrases(
        self, phrases: Sequence[Iterable[int]], labels: Iterable[int], sources: int
    ) -> "Lexicon":
        """The old rows keep their numbers, by which the ranker's track record knows them."""
        weights = self.term_weights
        terms = np.full((len(phrases), LONGEST_PHRASE), PADDING)
        for row, phrase in zip(terms, phrases, strict=True):
            rarest = sorted({t for t in phrase if weights[t]}, key=lambda t: (-weights[t], t))
            row[: len(rarest)] = rarest[:LONGEST_PHRASE]
        alike = {
            "partner": NO_LABEL,
            "sources": sources,
            "own_flags": 0,
            "same_phrase_labels": 1,
            "better_sourced_labels": 0,
        }
        added = {name: np.full(len(phrases), value) for name, value in alike.items()}
        added |= {"terms": terms, "label": np.array(list(labels))}
        return replace(
            self, **{name: extended(getattr(self, name), rows) for name, rows in added.items()}
        )
