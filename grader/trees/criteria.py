"""The split criteria. Counts may be weights. Classes run along the first axis, and any other axes stay."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .values import Array

TINY = 1e-300  # Makes 0 log 0 and 0 / 0 come out as 0, and is too small to change anything else.


def total_entropy(counts: ArrayLike) -> Array:
    """Entropy times the total count, so that the children of a split add up."""
    padded = np.add(counts, TINY)
    return np.asarray((counts * np.log2(padded.sum(0) / padded)).sum(0))


def total_gini(counts: Array) -> Array:
    """Gini impurity times the total count."""
    return np.asarray(counts.sum(0) - (counts**2).sum(0) / (counts.sum(0) + TINY))


def misclassified(counts: Array) -> Array:
    return np.asarray(counts.sum(0) - counts.max(0))


def heaviest(counts: Sequence[float], slack: float) -> list[int]:
    """The classes that a node may predict. `slack` is the share of its weight within which they tie."""
    enough = max(counts) - slack * sum(counts)
    return [index for index, count in enumerate(counts) if count >= enough]


def entropy(counts: ArrayLike) -> Array:
    """In bits. An empty node has none."""
    return np.asarray(total_entropy(counts) / (np.asarray(counts).sum(0) + TINY))


def information_gain(*children: ArrayLike) -> Array:
    """Of splitting a node into children that have these counts."""
    parent = np.sum(np.array(children), 0)
    return np.asarray(entropy(parent) - sum(map(total_entropy, children)) / (parent.sum(0) + TINY))


def squared_loss(count: Array, total: Array, squares: Array) -> Array:
    """Around the labels' mean, from their number, their sum and the sum of their squares."""
    return np.asarray(squares - total**2 / np.maximum(count, TINY))
