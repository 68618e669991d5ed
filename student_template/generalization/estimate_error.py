"""Part 4. Estimate a tree's true error."""

from typing import Any

import numpy as np
from generate import generate
from numpy.typing import NDArray
from predict import predict


def estimate_error(T: NDArray[Any], k: int, n: int) -> float:
    """Return the share of n fresh examples, of k features each, that the tree T labels wrongly.

    T is any tree matrix that predict takes. k >= 2 and n >= 1.

    - The examples come from the distribution of generate, and there are exactly n of them, new at each call.
    - The result is one number from 0 to 1, not rounded. It must lie within sampling error of the tree's
      exact error. That exact error itself is accepted too.
    - Do not change T.

    >>> always_one = np.array([[1.0], [0], [0], [0], [0], [0]])
    >>> abs(estimate_error(always_one, 4, 10000) - 0.34375) < 0.05  # P(Y = 0) is 0.34375 at k = 4.
    True
    """
    raise NotImplementedError
