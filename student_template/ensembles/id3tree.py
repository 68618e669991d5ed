"""Grow a classification tree. README.md describes the tree matrix."""

import math
from typing import Any

import numpy as np
from entropysplit import entropysplit
from numpy.typing import NDArray


def id3tree(
    X: NDArray[Any], y: NDArray[Any], maxdepth: float = math.inf, weights: NDArray[Any] | None = None
) -> NDArray[Any]:
    """Return a classification tree, as a 6 x q tree matrix.

    X is n x d, with n, d >= 1. y holds n labels, which can be any integers. weights holds n positive
    numbers that need not sum to 1; None means equal weights.

    - Every node, inner nodes included, predicts a label of greatest total weight among its points.
    - A node is a leaf exactly when its labels are all equal, its rows are all equal, or it is at maxdepth.
    - The root has depth 0: maxdepth=0 gives one leaf, 1 a stump, and math.inf (the default) sets no limit.
    - Every other node uses a split of lowest weighted entropy on its own points, even one that gains
      nothing. entropysplit finds such a split. A feature may be used again further down.
    - Points with x[feature] <= cut go left.
    - The root is column 0, a leaf's two links are 0, and every node names its parent (the root names 0).
    - Break ties and order the other nodes as you like. Do not change the arguments.

    >>> T = id3tree(np.array([[1.0], [2.0], [3.0]]), np.array([4, 4, 9]))
    >>> T[:, 0].tolist()  # The root predicts 4 and cuts feature 0 at 2.5. Your links may differ.
    [4.0, 0.0, 2.5, 1.0, 2.0, 0.0]
    """
    raise NotImplementedError
