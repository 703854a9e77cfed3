"""The three kinds of feature that the SVMs read, side by side."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from notecoder.arrays import Floats
from notecoder.errors import UserError
from notecoder.thoughts.encoder import Encode
from notecoder.thoughts.features import Vocabulary, ngrams, words
from notecoder.training.thoughts.examples import Example
from notecoder.training.thoughts.poisson import PoissonCoder

DICTIONARY_WORDS = 1000
AUXILIARY_TEXTS = 12_000  # The paper has 6,345.

# Each part has unit length, and is then scaled by this.
PART_SCALES = {"sparse_codes": 0.5, "ngrams": 1.0, "sentence_vectors": 1.0}


def commonest(documents: Iterable[Iterable[str]], most: int, min_texts: int = 2) -> Vocabulary:
    texts_with = Counter(term for terms in documents for term in set(terms))
    ranked = sorted(texts_with, key=lambda term: (-texts_with[term], term))
    return Vocabulary([term for term in ranked[:most] if texts_with[term] >= min_texts])


def auxiliary_counts(texts: Sequence[str], vocabulary: Vocabulary) -> Floats:
    """(texts, words), for learning a dictionary."""
    counts = vocabulary.count([words(text) for text in texts[:AUXILIARY_TEXTS]])
    if not counts.any():
        raise UserError("The auxiliary text shares no word with the thoughts.")
    return counts


def ngram_flags(texts: Sequence[str], vocabulary: Vocabulary) -> sparse.csr_matrix:
    columns = [sorted(vocabulary.columns(ngrams(text))) for text in texts]
    starts = np.cumsum([0, *map(len, columns)])
    flags: Floats = np.ones(starts[-1])
    shape = len(texts), len(vocabulary.terms)
    return sparse.csr_matrix((flags, np.concatenate(columns), starts), shape=shape)


@dataclass(frozen=True)
class Featuriser:
    words: Vocabulary
    coder: PoissonCoder
    ngrams: Vocabulary
    encoder: Encode

    def __call__(self, examples: Sequence[Example]) -> dict[str, sparse.csr_matrix]:
        """Each part is (examples, its own width). Only the encoder sees the situation."""
        texts = [example.text for example in examples]
        parts = {
            "sparse_codes": self.coder.encode(self.words.count([words(text) for text in texts])),
            "ngrams": ngram_flags(texts, self.ngrams),
            "sentence_vectors": self.encoder([example.reading for example in examples]),
        }
        return {
            name: sparse.csr_matrix(normalize(part) * PART_SCALES[name], dtype=np.float64)
            for name, part in parts.items()
        }
