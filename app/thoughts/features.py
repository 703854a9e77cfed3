"""Bags of words and of n-grams. Training and serving both count with this code."""

from collections.abc import Iterable, Sequence

import numpy as np

from notecoder.arrays import Floats
from notecoder.text.tokens import tokenize


def words(text: str) -> list[str]:
    """Stop words stay, unlike in the paper: "always", "never" and "should" are the signal."""
    return tokenize(text).words


def ngrams(text: str) -> set[str]:
    """Runs of one to three words, and (after "#") of four letters, which survive misspelling."""
    tokens = ["^", *words(text)]
    runs = {" ".join(tokens[i : i + n]) for n in (1, 2, 3) for i in range(len(tokens) - n + 1)}
    padded = [f"<{word}>" for word in tokens[1:]]
    return runs | {f"#{word[i : i + 4]}" for word in padded for i in range(len(word) - 3)}


class Vocabulary:
    def __init__(self, terms: Sequence[str]) -> None:
        self.terms = list(terms)
        self._columns = {term: column for column, term in enumerate(terms)}

    def columns(self, terms: Iterable[str]) -> list[int]:
        return [self._columns[term] for term in terms if term in self._columns]

    def count(self, documents: Sequence[Iterable[str]]) -> Floats:
        """(documents, terms). Terms outside the vocabulary are passed over."""
        counts = np.zeros((len(documents), len(self.terms)), np.float32)
        for row, terms in zip(counts, documents, strict=True):
            np.add.at(row, self.columns(terms), 1)
        return counts
