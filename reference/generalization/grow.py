"""Greedy growth on binary features, by any measure of a split."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from predict import predict

Array = NDArray[Any]


def grow(X: Array, y: Array, score: Callable[[Array, Array], float]) -> tuple[Array, float]:
    """Return a tree matrix and its training error. Of tied features, the first is taken."""
    nodes: list[list[float]] = []

    def add(rows: Array, labels: Array, parent: int) -> int:
        column, share = len(nodes), labels.mean()
        nodes.append([int(share > 0.5), 0, 0, 0, 0, parent])
        varying = np.flatnonzero(rows.min(0) < rows.max(0))
        if share in (0, 1) or not varying.size:
            return column
        feature = max(varying, key=lambda j: score(rows[:, j], labels))
        goes_left = rows[:, feature] == 0
        left = add(rows[goes_left], labels[goes_left], column)
        right = add(rows[~goes_left], labels[~goes_left], column)
        nodes[column][1:5] = int(feature), 0.5, left, right
        return column

    add(X, y, 0)
    T = np.array(nodes, dtype=float).T
    return T, float(np.mean(predict(T, X) != y))
