"""Reduced-error pruning."""

import numpy as np
from grow import CUT, FEATURE, LEFT, PREDICTION, RIGHT, Array


def prunetree(T: Array, X: Array, y: Array) -> Array:
    """Return a copy of T without the subtrees that do no better on (X, y) than a leaf would."""
    T = T.copy()

    # Downwards: count the validation errors that each node would make as a leaf.
    errors = {}
    splits = []
    pending = [(0, np.arange(len(y)))]
    while pending:
        node, rows = pending.pop()
        errors[node] = np.count_nonzero(y[rows] != T[PREDICTION, node])
        left, right = int(T[LEFT, node]), int(T[RIGHT, node])
        if left:
            goes_left = X[rows, int(T[FEATURE, node])] <= T[CUT, node]
            pending += [(left, rows[goes_left]), (right, rows[~goes_left])]
            splits.append((node, left, right))

    # Upwards, children before parents: a split stays only if it errs less than the leaf.
    for node, left, right in reversed(splits):
        subtree_errors = errors[left] + errors[right]
        if subtree_errors < errors[node]:
            errors[node] = subtree_errors
        else:
            T[LEFT, node] = T[RIGHT, node] = 0
    return T
