"""One linear SVM for each output, and the sigmoids that turn their margins into chances."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.svm import LinearSVC

from notecoder.arrays import Floats, Ints

PENALTY_C = 0.1
FEWEST_TO_CALIBRATE = 10


@dataclass(frozen=True)
class Svms:
    weights: Floats  # (features, outputs)
    biases: Floats  # (outputs,)

    def margins(self, features: sparse.csr_matrix) -> Floats:
        return np.asarray(features @ self.weights + self.biases)


@dataclass(frozen=True)
class Calibration:
    """Platt's scaling. Both arrays are (outputs,)."""

    slopes: Floats
    offsets: Floats

    def __call__(self, margins: Floats) -> Floats:
        return np.asarray(expit(margins * self.slopes + self.offsets))


def fit_svms(features: sparse.csr_matrix, targets: Floats, weights: Floats) -> Svms:
    """`targets` is (texts, outputs), and `weights` (texts,)."""
    fitted = [
        LinearSVC(C=PENALTY_C, dual=True, tol=0.01, random_state=0).fit(features, column, weights)
        for column in targets.T
    ]
    # Rounded as they will be stored, so that what is measured is what is served.
    rounded = np.stack([svm.coef_[0] for svm in fitted], axis=1).astype(np.float16)
    return Svms(rounded.astype(np.float32), np.array([svm.intercept_[0] for svm in fitted]))


def held_out_margins(
    features: sparse.csr_matrix, targets: Floats, weights: Floats, tested: Ints, folds: int
) -> Floats:
    """(tested, outputs), by cross-validation. Rows outside `tested` are in every training fold."""
    margins = np.zeros((len(tested), targets.shape[1]))
    for _, fold in KFold(min(folds, len(tested)), shuffle=True, random_state=0).split(tested):
        kept = np.setdiff1d(np.arange(len(targets)), tested[fold])
        svms = fit_svms(features[kept], targets[kept], weights[kept])
        margins[fold] = svms.margins(features[tested[fold]])
    return margins


def can_calibrate(column: Floats) -> bool:
    return bool(min((column == 0).sum(), (column == 1).sum()) >= FEWEST_TO_CALIBRATE)


def calibrate(margins: Floats, targets: Floats, fallback: Calibration) -> Calibration:
    """An output with too few examples either way keeps the sigmoid of `fallback`."""
    slopes, offsets = fallback.slopes.copy(), fallback.offsets.copy()
    for output, column in enumerate(targets.T):
        if can_calibrate(column):
            sigmoid = LogisticRegression(C=10).fit(margins[:, output, None], column)
            slopes[output], offsets[output] = sigmoid.coef_[0, 0], sigmoid.intercept_[0]
    return Calibration(slopes, offsets)
