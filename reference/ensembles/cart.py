"""Regression trees: the best cut for squared loss, found in one sweep."""

import math

import numpy as np
from entropysplit import midpoint
from grow import Array, Split, grow


def update(
    i: int, n: int, mean_left: float, mean_right: float, s: float, r: float, y_next: float
) -> tuple[float, float, float, float, float, float]:
    """Move y_next to the left side, which held i of the n labels, in constant time."""
    n_left, n_right = i + 1, n - i - 1
    mean_left = (i * mean_left + y_next) / n_left
    mean_right = ((n - i) * mean_right - y_next) / n_right
    s = s + y_next**2
    r = r - y_next**2
    # A mean squared deviation is the mean of the squares less the square of the mean.
    loss_left = s / n_left - mean_left**2
    loss_right = r / n_right - mean_right**2
    return mean_left, mean_right, s, r, loss_left, loss_right


def bestsplit(f: Array, y: Array) -> tuple[float, float] | None:
    """Return the (cut, loss) of lowest loss on the sorted feature f, or None if f is constant."""
    n = len(y)
    n_left = np.flatnonzero(f[:-1] < f[1:]) + 1  # One entry per cut; equal values cannot be parted.
    if not n_left.size:
        return None

    # A shift changes no loss, and without it the squares of large labels would drown their differences.
    y = y - y.mean()

    # The sweep of `update`, for all cuts at once. A side's total loss is its sum of squares less
    # sum**2 / size, and s + r is the same at every cut, so the best cut takes the most away.
    sum_left = y.cumsum()[n_left - 1]
    sum_right = y.sum() - sum_left
    i = n_left[np.argmax(sum_left**2 / n_left + sum_right**2 / (n - n_left))]

    loss = (i * y[:i].var() + (n - i) * y[i:].var()) / n
    return midpoint(float(f[i - 1]), float(f[i])), float(loss)


def cart(X: Array, y: Array, maxdepth: float = math.inf) -> Array:
    """Return a tree whose nodes predict their mean label and split for the lowest squared loss."""

    def mean_label(rows: Array) -> float:
        return float(y[rows].mean())

    def lowest_loss(rows: Array) -> Split | None:
        splits = []
        for feature, f in enumerate(X.T):
            ordered = rows[f[rows].argsort()]
            if best := bestsplit(f[ordered], y[ordered]):
                cut, loss = best
                splits.append((feature, cut, loss))
        return min(splits, key=lambda split: split[2], default=None)

    return grow(X, y, maxdepth, mean_label, lowest_loss)
