"""Confidence bounds on a share. They are Chernoff's, so they hold for samples of any size."""

import numpy as np
from numpy.typing import ArrayLike

from ...trees.values import Array

RISK = 1e-10  # That one test fails right work by chance. A submission takes under a thousand tests.
HALVINGS = 40


def is_plausible(share: ArrayLike, chance: ArrayLike, n: int) -> Array:
    """Whether n independent trials, each with this chance, could well succeed in this share."""
    q, p = np.asarray(share, float), np.asarray(chance, float)
    divergence = sum(a * np.log((a + 1e-300) / (b + 1e-300)) for a, b in ((q, p), (1 - q, 1 - p)))
    return np.asarray(n * divergence <= np.log(2 / RISK))


def plausible_range(chance: ArrayLike, n: int) -> Array:
    """The lowest and the highest plausible share, along the first axis."""
    inside = np.array([chance, chance], float)
    outside = np.array([np.zeros_like(inside[0]), np.ones_like(inside[0])])
    for _ in range(HALVINGS):
        middle = (inside + outside) / 2
        holds = is_plausible(middle, chance, n)
        inside, outside = np.where(holds, middle, inside), np.where(holds, outside, middle)
    return outside
