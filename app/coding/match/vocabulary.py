"""Words as terms: inflections and synonyms share one, and it is their row of word vectors."""

from dataclasses import dataclass, replace

import numpy as np

from notecoder.arrays import Ints

PADDING, UNKNOWN = 0, 1


@dataclass(frozen=True)
class Vocabulary:
    terms: dict[str, int]
    abbreviations: dict[str, str]
    implied: dict[str, list[str]]  # "adenocarcinoma" also stands for "cancer".
    spellings: dict[str, int]  # The words that slips are mended to, with how common each is.
    other_words: list[str]  # Rightly spelled, but with no term.

    def __len__(self) -> int:
        return max(self.terms.values()) + 1

    def with_words(self, words: list[str]) -> "Vocabulary":
        """Each word that has no term gets a new one, so the old terms keep their numbers."""
        unknown = (w for w, term in zip(words, self.encode(words), strict=True) if term == UNKNOWN)
        terms = {word: term for term, word in enumerate(dict.fromkeys(unknown), len(self))}
        return replace(self, terms=self.terms | terms)

    def first_words(self) -> dict[int, str]:
        """Each term's commonest word."""
        return {term: word for word, term in reversed(self.terms.items())}

    def encode(self, words: list[str]) -> Ints:
        term_of = self.terms.get
        terms = [term_of(word) or term_of(word.removesuffix("s"), UNKNOWN) for word in words]
        return np.array(terms, dtype=np.int64)

    def encode_padded(self, texts: list[list[str]], width: int) -> Ints:
        """(texts, width), cut or padded."""
        padded = np.full((len(texts), width), PADDING, dtype=np.int32)
        for row, words in zip(padded, texts, strict=True):
            row[: len(words)] = self.encode(words[:width])
        return padded
