"""Predict with one tree."""

import numpy as np
from grow import CUT, FEATURE, LEFT, PREDICTION, RIGHT, Array


def evaltree(T: Array, X: Array) -> Array:
    """Return the prediction of the leaf that each row of X reaches."""
    node = np.zeros(len(X), dtype=int)  # All points start at the root and descend together.
    while (moving := np.flatnonzero(T[LEFT, node])).size:
        here = T[:, node[moving]]
        goes_left = X[moving, here[FEATURE].astype(int)] <= here[CUT]
        node[moving] = np.where(goes_left, here[LEFT], here[RIGHT])
    predictions: Array = T[PREDICTION, node]
    return predictions
