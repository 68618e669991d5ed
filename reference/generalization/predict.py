"""Predict with a tree."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def predict(T: NDArray[Any], X: NDArray[Any]) -> NDArray[Any]:
    """Return the prediction of the leaf that each row of X reaches."""
    prediction, feature, _, left, right, _ = T.astype(int)
    node = np.zeros(len(X), dtype=int)  # All rows start at the root and descend together.
    while (moving := np.flatnonzero(left[node])).size:
        here = node[moving]
        node[moving] = np.where(X[moving, feature[here]] == 0, left[here], right[here])
    return np.asarray(prediction[node])
