"""Gaussian sparse coding of tf-idf vectors (Wang et al. 2012, sections 2.2 and 2.3)."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import MiniBatchDictionaryLearning, sparse_encode
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from notecoder.arrays import Floats

PENALTY = 0.1
# scikit-learn halves the squared error of equation 4, so its penalty is half of ours.
_ALPHA = PENALTY / 2


def inverse_document_frequency(counts: Floats) -> Floats:
    """Equation 2, with a word that never occurs counted once."""
    return np.asarray(np.log(len(counts) / np.maximum((counts > 0).sum(axis=0), 1)), np.float32)


def tf_idf(counts: Floats, idf: Floats) -> Floats:
    """Equation 3 at unit length, which cancels equation 1's divisor and lets one penalty fit."""
    return np.asarray(normalize(counts * idf))


@dataclass(frozen=True)
class GaussianCoder:
    atoms: Floats  # (atoms, words): D transposed

    def encode(self, vectors: Floats) -> Floats:
        """Equation 5: (texts, words) -> (texts, atoms)"""
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            codes = sparse_encode(vectors, self.atoms, algorithm="lasso_cd", alpha=_ALPHA)
        return np.asarray(codes)

    def objective(self, vectors: Floats, codes: Floats) -> Floats:
        """Equation 4, for each text."""
        error = np.square(vectors - codes @ self.atoms).sum(axis=1)
        return np.asarray(error + PENALTY * np.abs(codes).sum(axis=1))


def learn_gaussian_coder(vectors: Floats, atom_count: int, epochs: int = 2) -> GaussianCoder:
    learner = MiniBatchDictionaryLearning(
        atom_count, alpha=_ALPHA, max_iter=epochs, fit_algorithm="cd", random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return GaussianCoder(learner.fit(vectors).components_)
