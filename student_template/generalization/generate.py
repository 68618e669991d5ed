"""Part 1. Draw examples from the distribution in README.md."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def generate(k: int, m: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return (X, y): m examples of k features, and their labels. k >= 2 and m >= 1.

    - X is m x k and y has shape (m,). Both hold only 0 and 1. Column 0 of X is the feature X1.
    - X1 is 1 with probability 1/2. Each later feature equals the one just before it with probability 3/4,
      and is its opposite otherwise. All these choices are independent.
    - With w_i = 0.9^i / (0.9^2 + ... + 0.9^k), the label is X1 if w_2 X2 + ... + w_k Xk >= 1/2,
      and 1 - X1 otherwise. Every label is checked exactly.
    - The rows are independent of each other, so leave them in the order drawn.
    - Every call gives fresh examples. If you want a seed, set it once, outside the function.

    >>> X, y = generate(2, 5)  # With k = 2, w_2 is 1, so the label says whether X1 equals X2.
    >>> X.shape, y.shape, bool((y == (X[:, 0] == X[:, 1])).all())
    ((5, 2), (5,), True)
    """
    raise NotImplementedError
