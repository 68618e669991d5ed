"""Draw examples from the homework's distribution."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def generate(k: int, m: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return m independent examples of k features, and their labels."""
    rng = np.random.default_rng()
    X = np.empty((m, k), dtype=int)
    X[:, 0] = rng.random(m) < 0.5
    for j in range(1, k):
        repeats = rng.random(m) < 0.75
        X[:, j] = np.where(repeats, X[:, j - 1], 1 - X[:, j - 1])
    return X, label(X)


def label(X: NDArray[Any]) -> NDArray[Any]:
    """X1 where the weighted vote of the other features is at least one half, else its opposite."""
    powers = 0.9 ** np.arange(2, X.shape[1] + 1)
    vote = X[:, 1:] @ powers / powers.sum()
    return np.where(vote >= 0.5, X[:, 0], 1 - X[:, 0])
