"""Where a note's words match the lexicon's phrases, and how well."""

from dataclasses import dataclass, fields

from notecoder.arrays import Bools, Floats, Ints

ABSENT = -1


@dataclass(frozen=True)
class Matches:
    """One row for each label that a sentence may name."""

    phrase: Ints
    label: Ints
    positions: Ints  # (matches, LONGEST_PHRASE): each term's word in the note, or ABSENT.
    first: Ints
    last: Ints
    flags: Ints
    coverage: Floats  # The share of the phrase's weight that was found.
    weight: Floats  # Of the terms that were found.
    words_between: Ints  # Other terms that stand among the phrase's.
    clause_breaks: Ints  # Commas, colons and brackets that do.
    implied: Ints  # Terms that the note implies and does not write.
    clause_share: Floats  # How much of its clause the match accounts for.
    exactness: Floats  # 1 for the whole phrase with nothing in between.
    # Its exactness and weight, over those of the strongest match on each of its words.
    mean_relative_strength: Floats
    best_relative_strength: Floats
    quality: Floats  # Exactness, less for stronger matches, a weak source or common words.

    def __len__(self) -> int:
        return len(self.label)

    def take(self, rows: Ints | Bools) -> "Matches":
        return Matches(*(getattr(self, field.name)[rows] for field in fields(self)))
