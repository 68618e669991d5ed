"""Part 2. Predict with a tree. README.md describes the tree matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def predict(T: NDArray[Any], X: NDArray[Any]) -> NDArray[Any]:
    """Return the prediction of the leaf that each row of X reaches, with shape (m,).

    T is a 6 x q tree matrix of floats. X is an m x k array of 0 and 1, with m >= 1.

    - A row goes left where the node's feature is 0, and right where it is 1.
    - The root is column 0. The other nodes come in any order: rows 3 and 4 say where the children are.
    - A node is a leaf when both those links are 0. The root may be one.
    - Do not change the arguments.

    >>> T = np.array([[0, 1, 0], [1, 0, 0], [0.5, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 0]])
    >>> predict(T, np.array([[1, 0], [1, 1]])).tolist()  # The root tests column 1 of X.
    [1, 0]
    """
    raise NotImplementedError
