"""Fit a tree by information gain."""

import math
from typing import Any

import numpy as np
from grow import grow
from numpy.typing import NDArray


def fit(X: NDArray[Any], y: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """Return the ID3 tree and its training error."""
    return grow(X, y, information_gain)


def information_gain(x: NDArray[Any], y: NDArray[Any]) -> float:
    a, b, c, d = np.bincount(2 * x + y, minlength=4).tolist()
    remaining = ((a + b) * entropy(a, b) + (c + d) * entropy(c, d)) / len(y)
    return float(entropy(a + c, b + d) - remaining)


def entropy(zeros: int, ones: int) -> float:
    shares = [count / (zeros + ones) for count in (zeros, ones) if count]
    return -sum(share * math.log2(share) for share in shares)
