"""Where a note's words match the lexicon's phrases, and how well."""

from dataclasses import dataclass, fields

import numpy as np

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

    @classmethod
    def joined(cls, parts: list["Matches"]) -> "Matches":
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*map(np.concatenate, columns))

    def thinned(self, room: int) -> "Matches":
        """Drops the last matches of the most repeated labels, but no label's only assertion."""
        turn = turn_in_group(self.flags * (self.label.max() + 1) + self.label)
        turns = np.bincount(turn).cumsum().searchsorted(room, "right")
        return self.take(turn < max(int(turns), 1))


def turn_in_group(groups: Ints) -> Ints:
    """For each row, how many earlier rows are in its group."""
    order = np.argsort(groups, kind="stable")
    turn = np.empty_like(order)
    turn[order] = np.arange(len(order)) - groups[order].searchsorted(groups[order])
    return turn
