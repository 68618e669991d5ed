"""Predict with boosted trees. README.md describes the tree matrix."""

from typing import Any

import numpy as np
from evaltree import evaltree
from numpy.typing import NDArray


def evalboost(BDT: list[tuple[float, NDArray[Any]]], X: NDArray[Any]) -> NDArray[Any]:
    """Return, for each row of X, the label with the greatest total alpha.

    BDT is a list of one or more pairs (alpha, T), with trees as evaltree takes them. An alpha may be 0.
    X is n x d, with n, d >= 1.

    - The result has shape (n,), also for one tree or one row.
    - Each tree adds its alpha to the label that it predicts.
    - There are two labels, which can be any integers: not only -1 and +1. The extra credit has more.
    - Break ties among the winners as you like. Do not change the arguments.

    >>> four, nine = (np.array([[label], [0], [0], [0], [0], [0]], float) for label in (4, 9))  # Leaves.
    >>> evalboost([(0.3, nine), (1.0, four), (0.4, nine)], np.array([[1.0], [2.0]]))
    array([4., 4.])
    """
    raise NotImplementedError
