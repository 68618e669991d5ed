"""Bagging: many trees, each grown on its own resample of the data."""

import numpy as np
from grow import Array
from id3tree import id3tree


def forest(X: Array, y: Array, nt: int) -> list[Array]:
    """Return nt full trees, each grown on n rows drawn with replacement."""
    n = len(y)
    rng = np.random.default_rng()
    trees = []
    for _ in range(nt):
        rows = rng.integers(n, size=n)
        trees.append(id3tree(X[rows], y[rows]))
    return trees
