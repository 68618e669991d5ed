"""Prune a tree on validation data. README.md describes the tree matrix."""

from typing import Any

import numpy as np
from evaltree import evaltree
from numpy.typing import NDArray


def prunetree(T: NDArray[Any], X: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
    """Return a copy of the tree T with some inner nodes made leaves, judged on the validation set (X, y).

    T is a 6 x q float matrix, and may be a single leaf. Its nodes come in any order; unreachable columns,
    and a leaf's feature and cut, may hold anything, NaN included. X is n x d, with n, d >= 1, and y holds
    n labels, which can be any integers. Points with x[feature] <= cut go left.

    - A new leaf keeps the prediction stored at its node. All other predictions and splits stay too.
    - A new leaf errs no more, on the validation points that reach it, than its subtree did. So the
      validation error never rises.
    - Leave no split with two leaf children whose removal would not raise that error. A tie prunes, and so
      does a split that no validation point reaches. Pruning can go all the way up to the root.
    - In the result the root is column 0, a leaf's two links are 0, and every reachable node names its
      parent (the root names 0). Removed nodes may stay behind as unreachable columns.
    - Collapse pairs of leaves or whole subtrees, in any order. Do not change the arguments, T included.

    >>> T = np.array([[4, 4, 9], [0, 0, 0], [2.5, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 0]])
    >>> P = prunetree(T, np.array([[1.0], [3.0]]), np.array([4, 4]))
    >>> P[[0, 3, 4], 0].tolist()  # The split did not help, so the root is now a leaf that predicts 4.
    [4.0, 0.0, 0.0]
    """
    raise NotImplementedError
