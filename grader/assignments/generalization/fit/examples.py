"""Training data for a learner."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ....trees.sample import Classes
from ....trees.shrinking import fewer
from ..distribution import distribution


class Examples(Classes):
    summary = "the most common label"

    def __init__(self, X: Any, y: Any) -> None:
        super().__init__(np.array(X, int), np.array(y, int))

    def consistent(self) -> Examples:
        """Equal rows all take the label of the first."""
        _, first, which = np.unique(self.X, axis=0, return_index=True, return_inverse=True)
        return Examples(self.X, self.y[first[which.ravel()]])

    def smaller(self) -> Iterator[Examples]:
        yield from (Examples(self.X[rows], self.y[rows]) for rows in fewer(len(self.y)))
        yield from (Examples(self.X[:, features], self.y) for features in fewer(self.X.shape[1]))


def examples(rng: Generator, k: int, m: int) -> Examples:
    return Examples(*distribution(k).sample(rng, m))


def noisy(rng: Generator, k: int, m: int) -> Examples:
    """Labels at random, so that equal rows disagree."""
    return Examples(rng.integers(2, size=(m, k)), rng.integers(2, size=m))
