"""Part 2. Fit a tree by information gain. README.md describes the tree matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from predict import predict


def fit(X: NDArray[Any], y: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """Return (T, training_error): an ID3 tree as a 6 x q tree matrix, and its error on X and y.

    X is an m x k integer array of 0 and 1, with m, k >= 1, and y holds m labels, 0 or 1. They need not come
    from generate: equal rows may have different labels.

    - Every node, inner nodes included, predicts a most common label among its own points.
    - A node is a leaf exactly when its labels are all equal or its rows are all equal. Nothing else stops
      growth: no depth, no size, no level of purity.
    - Every other node splits on a feature of greatest information gain on its own points, among the
      features that vary there, even if that gain is zero.
    - Points whose feature is 0 go left: the cut is 0.5, or any number that parts them the same way.
    - The root is column 0, a leaf's two links are 0, and every node names its parent (the root names 0).
    - training_error is the share of the m points that T labels wrongly, from 0 to 1, to within 1e-6.
    - Break ties and order the other nodes as you like. Do not change the arguments.

    >>> T, error = fit(np.array([[1, 0], [1, 1], [1, 1], [1, 1]]), np.array([0, 1, 1, 0]))
    >>> T[1:3, 0].tolist(), error  # The root splits on column 1, and one point of four stays wrong.
    ([1.0, 0.5], 0.25)
    """
    raise NotImplementedError
