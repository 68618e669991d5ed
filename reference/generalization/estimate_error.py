"""Estimate a tree's true error."""

from typing import Any

import numpy as np
from generate import generate
from numpy.typing import NDArray
from predict import predict


def estimate_error(T: NDArray[Any], k: int, n: int) -> float:
    """Return the share of n fresh examples that the tree labels wrongly."""
    X, y = generate(k, n)
    return float(np.mean(predict(T, X) != y))
