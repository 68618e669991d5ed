"""Part 6. Design a split measure that is not based on information, and grow trees with it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from predict import predict


def split_score(x: NDArray[Any], y: NDArray[Any]) -> float:
    """Return how good it is to split a node on the feature x. Higher is better.

    x holds that feature's value at each of the node's points, and y their labels. Both are integer arrays,
    and each holds both 0 and 1. One side of the split may hold a single label.

    - The result is one number, and never NaN. It depends only on how many points have each pair of
      x and y: not on their order, and not on chance.
    - It differs from information gain: at some node, it strictly prefers one split to another whose gain is
      higher by more than 0.001 bits. All splits are tried of three nodes, which have 3 and 6, 9 and 7, and
      10 and 20 labels of 0 and 1. A rescaled gain fails this, as does a constant.
    - It differs in the same way from gain ratio, which is information gain divided by the entropy of x.
    - It scores a perfect split (x equals y, or x equals 1 - y) above one whose two sides have the same
      mix of labels.
    - Do not change the arguments.

    fit_own cannot be judged, and earns nothing, until the first two rules and the last one hold.

    >>> y = np.array([0, 0, 1, 1])
    >>> split_score(np.array([1, 1, 0, 0]), y) > split_score(np.array([0, 1, 0, 1]), y)
    True
    """
    raise NotImplementedError


def fit_own(X: NDArray[Any], y: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """Return (T, training_error), as fit does, but with split_score in place of information gain.

    - Every inner node, at every depth, splits on a feature of highest split_score on its own points, among
      the features that vary there, however low that score is. Scores within 1e-9 are tied.
      If the measure is never used, the two rules below earn nothing.
    - Every other rule of fit holds. A mistake in one of those that fit makes too costs points only there.
    - It learns. Of ten fair coins, let three decide the label: the majority of X3, 1 - X6 and X8. From 80
      examples, its trees must reach a mean true error below 0.18. Splitting at random gives about 0.24.
      The six training sets for this are the same in check.py and at grading.

    >>> T, error = fit_own(np.array([[0, 0], [1, 0], [0, 1], [1, 1]]), np.array([0, 0, 1, 1]))
    >>> T[1:3, 0].tolist(), error
    ([1.0, 0.5], 0.0)
    """
    raise NotImplementedError
