"""Predict with one tree. README.md describes the tree matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def evaltree(T: NDArray[Any], X: NDArray[Any]) -> NDArray[Any]:
    """Return the prediction of the leaf that each row of X reaches in the tree T.

    T is a 6 x q float matrix, and may be a single leaf. X is n x d, with n, d >= 1.

    - The result has shape (n,), also when n is 1.
    - Start at column 0 and follow the links: left if x[feature] <= cut, else right, until both are 0.
    - Nodes come in any order. Unreachable columns, and a leaf's feature and cut, may hold anything,
      NaN included.
    - Predictions can be any numbers, since T may be a regression tree.
    - Do not change the arguments.

    >>> T = np.array([[4, 4, 9], [0, 0, 0], [2.5, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 0]])
    >>> evaltree(T, np.array([[1.0], [2.5], [3.0]]))
    array([4., 4., 9.])
    """
    raise NotImplementedError
