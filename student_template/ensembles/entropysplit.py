"""Given: the best entropy split of one node. Grading uses the course's copy, so add nothing here."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Features are scored in blocks of about this many numbers (classes x features x rows), and at least one
# at a time. A small node is one block, and a large one needs no more memory for having more features.
_BLOCK = 2**13
_TINY = 1e-30  # Stands in for a share of 0, whose logarithm is undefined.


def entropysplit(
    X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None
) -> tuple[int, float, float] | None:
    """Return (feature, cut, entropy) for the split of lowest entropy, or None if all rows of X are equal.

    X is n x d, y holds n labels, and weights holds n weights on any scale (equal by default).
    Points with x[feature] <= cut go left, and the cut lies midway between two neighbouring values.
    The entropy is that of the two sides, in bits, each counted by its share of the weight.
    A split is returned even when it gains nothing.

    >>> entropysplit([[7, 1], [7, 2], [7, 3]], [4, 4, 9])
    (1, 2.5, 0.0)
    """
    X, y = np.asarray(X, float), np.asarray(y)
    if X.ndim != 2 or y.ndim != 1:
        raise ValueError(f"X must be n x d and y must hold n labels; their shapes are {X.shape}, {y.shape}")
    n, d = X.shape
    if len(y) != n:
        raise ValueError(f"X has {n} rows but y has {len(y)} labels; their lengths must be equal")
    shares = None if weights is None else _shares(weights, n)
    if n < 2:
        return None

    # mass[k, i] is point i's share of the weight if it is of class k, else 0.
    classes = np.array(sorted(set(y.tolist())))
    mass = (classes[:, None] == y) * (1 / n if shares is None else shares)

    best = None
    width = max(1, _BLOCK // mass.size)
    for start in range(0, d, width):
        split = _best_among(X.T[start : start + width], mass)
        if split and (best is None or split[2] < best[2]):
            best = start + split[0], split[1], split[2]
    return best


def midpoint(low: float, high: float) -> float:
    """Return a cut that parts low from high: halfway, or low itself if no float lies between them."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


def _shares(weights: ArrayLike, n: int) -> NDArray[Any]:
    """Return the n weights scaled to sum to 1."""
    weights = np.asarray(weights, float)
    if weights.shape != (n,):
        raise ValueError(f"X has {n} rows but weights has shape {weights.shape}; their lengths must be equal")
    total = float(weights.sum())
    if not math.isfinite(total) or (n and weights[weights.argmin()] < 0):
        raise ValueError("weights must be finite and not negative")
    return np.asarray(weights / (total or 1.0))


def _best_among(features: NDArray[Any], mass: NDArray[Any]) -> tuple[int, float, float] | None:
    """Score every cut of every row of `features` at once, and return the best."""
    values = features.copy()
    order = values.argsort()
    values.sort()
    feature, position = (values[:, :-1] < values[:, 1:]).nonzero()  # Equal values cannot be parted.
    if not len(feature):
        return None

    # sides[s, k, c] is the weight of class k on side s of cut c.
    running = mass.take(order, 1).cumsum(2)
    left = running.reshape(len(mass), -1).take(feature * order.shape[1] + position, 1)
    sides = np.array((left, running[:, :, -1].take(feature, 1) - left))

    # Weight w of a class, on a side of weight W, adds w * log2(W / w) to the entropy.
    padded = sides + _TINY
    terms = np.log2(padded.sum(1, keepdims=True) / padded)
    terms *= sides
    entropies = terms.sum((0, 1))

    best = entropies.argmin()
    j, i = feature.item(best), position.item(best)
    return j, midpoint(values.item(j, i), values.item(j, i + 1)), entropies.item(best)
