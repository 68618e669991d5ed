"""Grow a classification tree by information gain."""

import math

import numpy as np
from entropysplit import entropysplit
from grow import Array, Split, grow


def id3tree(X: Array, y: Array, maxdepth: float = math.inf, weights: Array | None = None) -> Array:
    """Return a tree whose nodes predict their heaviest label and split for the lowest entropy."""
    w = np.ones(len(y)) if weights is None else weights
    labels, classes = np.unique(y, return_inverse=True)  # Any labels become 0, 1, ..., K - 1.

    def heaviest_label(rows: Array) -> float:
        return float(labels[np.bincount(classes[rows], w[rows]).argmax()])

    def lowest_entropy(rows: Array) -> Split | None:
        return entropysplit(X[rows], y[rows], w[rows])

    return grow(X, y, maxdepth, heaviest_label, lowest_entropy)
