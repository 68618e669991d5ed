"""Grow a bagged forest. README.md describes the tree matrix."""

from typing import Any

import numpy as np
from id3tree import id3tree
from numpy.typing import NDArray


def forest(X: NDArray[Any], y: NDArray[Any], nt: int) -> list[NDArray[Any]]:
    """Return a list of nt trees, each grown on its own resample of (X, y).

    X is n x d, with n, d >= 1. y holds n labels, which can be any integers.

    - Each tree gets its own n draws from the n rows, uniformly and with replacement.
    - A row drawn twice counts twice. Repeat it, or pass the rows drawn with their counts as weights.
    - Each tree is an id3tree of its sample: all features, unlimited depth, no pruning.
    - Any source of randomness will do. If you set a seed, set it once per call, not once per tree.
    - Do not change the arguments.

    >>> F = forest(np.array([[1.0], [2.0], [3.0]]), np.array([4, 4, 9]), 2)
    >>> [len(T) for T in F]  # Two tree matrices, of six rows each.
    [6, 6]
    """
    raise NotImplementedError
