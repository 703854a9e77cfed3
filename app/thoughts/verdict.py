"""Makes one thought's scores agree with one another, so that each verdict follows its number."""

import numpy as np

from notecoder.arrays import Floats
from notecoder.thoughts.taxonomy import DISTORTED_COLUMN, ERROR_COLUMNS

LIKELY = 0.5
_DECIMALS = 4  # Rounded here, or a reply could show 0.5 beside "no".


def reconciled(scores: Floats, distorted_from: float = LIKELY) -> Floats:
    """(thoughts, outputs) from separate SVMs -> the same, with the errors still in their order.

    `distorted_from` is where a bundle's own scale turns to "distorted".
    """
    raw = scores[:, [DISTORTED_COLUMN]].astype(np.float64)
    odds_for, odds_against = raw * (1 - distorted_from), (1 - raw) * distorted_from
    any_error = (odds_for / (odds_for + odds_against)).round(_DECIMALS)
    errors = scores[:, ERROR_COLUMNS].astype(np.float64)
    best = errors.max(axis=1, keepdims=True)
    is_best = np.arange(errors.shape[1]) == errors.argmax(axis=1, keepdims=True)
    # No one error is likelier than there being any.
    errors *= np.minimum(any_error / np.maximum(best, 1e-12), 1)
    # A distorted thought holds at least its likeliest error.
    errors = np.where(is_best & (any_error >= LIKELY), np.maximum(errors, LIKELY), errors)
    return np.hstack([errors.round(_DECIMALS), any_error])
