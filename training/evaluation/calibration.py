"""Whether scores can be read as probabilities."""

import numpy as np

from notecoder.arrays import Floats

_BINS = 10


def calibration_error(scores: Floats, truth: Floats) -> float:
    """Expected calibration error over ten bins of equal width."""
    excess = np.bincount((scores * _BINS).astype(int).clip(max=_BINS - 1), weights=scores - truth)
    return round(float(np.abs(excess).sum() / max(len(scores), 1)), 3)
