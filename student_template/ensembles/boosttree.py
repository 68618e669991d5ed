"""Boost trees with AdaBoost. README.md describes the tree matrix."""

import math
from typing import Any

import numpy as np
from evaltree import evaltree
from id3tree import id3tree
from numpy.typing import NDArray


def boosttree(
    X: NDArray[Any], y: NDArray[Any], nt: int = 100, maxdepth: float = 3
) -> list[tuple[float, NDArray[Any]]]:
    """Return a list of at most nt pairs (alpha, T), one for each round of AdaBoost, in order.

    X is n x d. y holds two different labels, which can be any integers: not only -1 and +1. nt >= 1.

    - The weights start equal. Boost by reweighting, not by resampling.
    - T is an id3tree with this maxdepth and the round's weights. It predicts the original labels.
    - err is the share of the total weight on the points that T gets wrong.
    - alpha = ln((1 - err) / err) / 2.
    - For the next round, multiply the weights of wrong points by exp(alpha) and the others by exp(-alpha),
      on any common scale.
    - Run all nt rounds, with two exceptions, at which you may stop or go on. At err = 0, keep the tree,
      with a finite alpha > 0. At err >= 1/2, drop the tree, or keep it with alpha 0.
    - You may scale all returned alphas by one positive factor, and smooth err by up to 1e-6.
    - Keep the defaults of 100 rounds and depth 3. Do not change the arguments.

    Extra credit, if your course offers it: SAMME, when y holds K >= 3 labels. There,
    alpha = ln((1 - err) / err) + ln(K - 1), only the weights of wrong points are multiplied, by exp(alpha),
    and err >= 1 - 1/K takes the place of err >= 1/2.

    >>> X = np.array([[1.0], [2.0], [3.0], [4.0], [5.0]])
    >>> [(alpha, T)] = boosttree(X, np.array([4, 4, 9, 4, 4]), 1, 1)
    >>> round(alpha, 3)  # The stump gets one point in five wrong.
    0.693
    """
    raise NotImplementedError
