"""Phrases that name codes, as arrays with one row a phrase."""

from dataclasses import dataclass
from enum import IntEnum

from app.arrays import Floats, Ints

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


@dataclass(frozen=True)
class Lexicon:
    """A phrase's first term is its rarest, and must be in a note for the phrase to match."""

    terms: Ints  # (phrases, LONGEST_PHRASE)
    label: Ints
    partner: Ints  # The other half of an etiology and manifestation pair, or NO_LABEL.
    sources: Ints  # A bit for each Source that gives this phrase for this label.
    own_flags: Ints  # What the phrase itself asserts, as "family history of stroke" does.
    namesakes: Ints  # How many labels have this same phrase.
    better_namesakes: Ints  # How many of those have it from a more trusted source.
    term_weights: Floats  # (terms,): rarity among labels, or 0 for a word that is never matched.
