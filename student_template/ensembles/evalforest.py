"""Predict with a forest. README.md describes the tree matrix."""

from typing import Any

import numpy as np
from evaltree import evaltree
from numpy.typing import NDArray


def evalforest(F: list[NDArray[Any]], X: NDArray[Any]) -> NDArray[Any]:
    """Return, for each row of X, the label that the most trees in F predict.

    F is a list of one or more trees, of any sizes, as evaltree takes them. X is n x d, with n, d >= 1.

    - The result has shape (n,), also for one tree or one row.
    - Each tree has one vote. Labels can be any integers, and there can be more than two.
    - Break ties among the winners as you like. Do not change the arguments.

    >>> F = [np.array([[label], [0], [0], [0], [0], [0]], float) for label in (9, 4, 9)]  # Three leaves.
    >>> evalforest(F, np.array([[1.0], [2.0]]))
    array([9., 9.])
    """
    raise NotImplementedError
