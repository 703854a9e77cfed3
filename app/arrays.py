"""Names for the array types that the project passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def extended(column: Array, rows: Array) -> Array:
    return np.concatenate([column, rows.astype(column.dtype)])
