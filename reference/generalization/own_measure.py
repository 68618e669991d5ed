"""A split measure that owes nothing to entropy."""

from typing import Any

import numpy as np
from grow import grow
from numpy.typing import NDArray


def split_score(x: NDArray[Any], y: NDArray[Any]) -> float:
    """The Kolmogorov-Smirnov distance: how differently the two classes fall to the two sides."""
    a, b, c, d = np.bincount(2 * x + y, minlength=4).tolist()
    return float(abs(c / (a + c) - d / (b + d)))


def fit_own(X: NDArray[Any], y: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """Return the tree that split_score grows, and its training error."""
    return grow(X, y, split_score)
