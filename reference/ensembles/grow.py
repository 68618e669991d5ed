"""The tree matrix, and the greedy growth that ID3 and CART share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Split = tuple[int, float, float]  # The feature, the cut, and the impurity that remains.

PREDICTION, FEATURE, CUT, LEFT, RIGHT, PARENT = range(6)  # The rows of a tree matrix.


def grow(
    X: Array,
    y: Array,
    maxdepth: float,
    predict: Callable[[Array], float],
    choose_split: Callable[[Array], Split | None],
) -> Array:
    """Return a tree matrix. Both functions are given the row numbers of one node's points."""
    nodes: list[list[float]] = []
    pending = []  # Recursion would do, but a lopsided tree can be deeper than Python allows.

    def add_leaf(rows: Array, parent: int, depth: int) -> int:
        column = len(nodes)
        nodes.append([predict(rows), 0, 0, 0, 0, parent])
        pending.append((column, rows, depth))
        return column

    add_leaf(np.arange(len(y)), parent=0, depth=0)
    while pending:
        column, rows, depth = pending.pop()
        if depth >= maxdepth or (y[rows] == y[rows[0]]).all():
            continue
        split = choose_split(rows)
        if split is None:  # All rows are equal.
            continue
        feature, cut, _ = split
        goes_left = X[rows, feature] <= cut
        node = nodes[column]
        node[FEATURE], node[CUT] = feature, cut
        node[LEFT] = add_leaf(rows[goes_left], column, depth + 1)
        node[RIGHT] = add_leaf(rows[~goes_left], column, depth + 1)
    return np.array(nodes, dtype=float).T
