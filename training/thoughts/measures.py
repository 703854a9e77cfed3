"""How good a table of scores is."""

import numpy as np

from notecoder.arrays import Floats
from notecoder.thoughts.taxonomy import DISTORTED_COLUMN, ERROR_COLUMNS, by_category
from notecoder.thoughts.verdict import LIKELY, reconciled
from notecoder.training.evaluation.calibration import calibration_error

Measures = dict[str, float | None]


def measure(scores: Floats, targets: Floats, threshold: float = LIKELY) -> Measures:
    """Both tables are (thoughts, outputs). A top answer is right if it is any of the labels.

    A figure is None where no thought bears on it.
    """
    distorted = targets[:, DISTORTED_COLUMN] == 1
    shown = reconciled(scores, threshold)
    flagged = shown[:, DISTORTED_COLUMN] >= LIKELY
    categories = by_category(scores), by_category(np.nan_to_num(targets, nan=1))
    top, gold = _top_answers(*categories)
    top_error, gold_error = _top_answers(scores[:, ERROR_COLUMNS], targets[:, ERROR_COLUMNS])
    seen = gold.any(axis=0)
    f1 = 2 * (top * gold).sum(axis=0)[seen] / (top + gold).sum(axis=0)[seen]
    return {
        "thoughts": len(scores),
        "category_accuracy": _mean((top * gold).sum(axis=1)),
        "category_macro_f1": _mean(f1),
        "error_accuracy": _mean((top_error * gold_error).sum(axis=1)),
        "distorted_flagged": _mean(flagged[distorted]),
        "undistorted_flagged": _mean(flagged[~distorted]),
        "calibration_error": calibration_error(by_category(shown).ravel(), categories[1].ravel()),
    }


def _top_answers(scores: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """One-hot answers and their targets, for the thoughts that have a label among these."""
    labelled = (targets == 1).any(axis=1) & ~np.isnan(targets).any(axis=1)
    return np.eye(scores.shape[1])[scores[labelled].argmax(axis=1)], targets[labelled]


def _mean(values: Floats) -> float | None:
    return round(float(values.mean()), 3) if len(values) else None
