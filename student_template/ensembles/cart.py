"""Grow a regression tree. README.md describes the tree matrix."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray


def update(
    i: int, n: int, mean_left: float, mean_right: float, s: float, r: float, y_next: float
) -> tuple[float, float, float, float, float, float]:
    """Move one label from the right side of a cut to the left, in constant time.

    Before the move, the left side holds the first i of n labels, with 1 <= i <= n - 2, and the right side
    holds the rest. mean_left and mean_right are their means; s and r are the sums of the squared labels
    on the left and on the right. y_next is the first label on the right: the one that moves.

    - Return (mean_left, mean_right, s, r, loss_left, loss_right), all as they are after the move.
    - A side's loss is the mean squared deviation of its labels from their mean.
    - Values must be right to within 1e-6.

    >>> update(1, 4, 1.0, 5.0, 1.0, 83.0, 3.0)  # From 1 | 3 5 7 to 1 3 | 5 7.
    (2.0, 6.0, 10.0, 74.0, 1.0, 1.0)
    """
    raise NotImplementedError


def bestsplit(f: NDArray[Any], y: NDArray[Any]) -> tuple[float, float] | None:
    """Return (cut, loss) for the cut of lowest loss on one feature, or None if all of f is equal.

    f holds n >= 1 values, sorted ascending, and y holds their n labels, as floats.

    - Points with f <= cut go left, and neither side may be empty. Never cut between equal values of f.
    - loss = (n_left * loss_left + n_right * loss_right) / n, with each side's loss as in update.
      It must be right to within 1e-6. Return the best cut even if it gains nothing.
    - Do O(n) work: no pass over f or y for each cut, not even inside NumPy. One extra sort is accepted.
    - Break ties as you like; any cut that parts the points the same way is as good.
    - Do not change the arguments.

    >>> bestsplit(np.array([1.0, 2.0, 2.0, 3.0]), np.array([0.0, 0.0, 3.0, 9.0]))
    (2.5, 1.5)
    """
    raise NotImplementedError


def cart(X: NDArray[Any], y: NDArray[Any], maxdepth: float = math.inf) -> NDArray[Any]:
    """Return a regression tree, as a 6 x q tree matrix.

    X is n x d, with n, d >= 1, in no particular order. y holds n floats.

    - Every node, inner nodes included, predicts the mean label of its points, to within 1e-6.
    - A node is a leaf exactly when its labels are all equal, its rows are all equal, or it is at maxdepth.
    - The root has depth 0: maxdepth=0 gives one leaf, 1 a stump, and math.inf (the default) sets no limit.
    - Every other node uses a split of lowest loss (see bestsplit) over all features, even one that gains
      nothing. A feature may be used again further down.
    - Points with x[feature] <= cut go left.
    - The root is column 0, a leaf's two links are 0, and every node names its parent (the root names 0).
    - Break ties and order the other nodes as you like. Do not change the arguments.

    >>> T = cart(np.array([[1.0], [2.0], [3.0]]), np.array([1.0, 2.0, 9.0]), 1)
    >>> T[:, 0].tolist()  # The root predicts 4 and cuts feature 0 at 2.5. Your links may differ.
    [4.0, 0.0, 2.5, 1.0, 2.0, 0.0]
    """
    raise NotImplementedError
