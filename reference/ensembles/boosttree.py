"""Boosting: each tree concentrates on the points that the one before got wrong."""

import math

import numpy as np
from evaltree import evaltree
from grow import Array
from id3tree import id3tree


def boosttree(X: Array, y: Array, nt: int = 100, maxdepth: float = 3) -> list[tuple[float, Array]]:
    """Return at most nt pairs (alpha, tree): by AdaBoost for two labels, by SAMME for more."""
    K = len(np.unique(y))
    weights = np.ones(len(y)) / len(y)
    BDT: list[tuple[float, Array]] = []
    for _ in range(nt):
        T = id3tree(X, y, maxdepth, weights)
        wrong = evaltree(T, X) != y
        err = weights[wrong].sum()
        if err == 0:  # The formula's alpha is infinite. Outvoting all other trees has the same effect.
            return [*BDT, (1 + sum(alpha for alpha, _ in BDT), T)]
        if err >= 1 - 1 / K:  # No better than guessing, and every later round would be the same.
            return [*BDT, (0.0, T)]

        odds = (K - 1) * (1 - err) / err
        BDT.append((math.log(odds) / 2 if K == 2 else math.log(odds), T))

        # Under the new weights, T is exactly as good as guessing.
        weights = np.where(wrong, weights * odds, weights)
        weights /= weights.sum()
    return BDT
