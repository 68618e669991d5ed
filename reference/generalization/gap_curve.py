"""Measure how far training error is from true error."""

from collections.abc import Callable
from typing import Any

import numpy as np
from estimate_error import estimate_error
from fit import fit
from generate import generate


def gap_curve(
    k: int, sizes: list[int], repeats: int, n: int, learner: Callable[..., Any] = fit
) -> list[float]:
    """Return the mean of |training error - estimated true error| for each size of training set."""
    curve = []
    for m in sizes:
        gaps = []
        for _ in range(repeats):
            T, training_error = learner(*generate(k, m))
            gaps.append(training_error - estimate_error(T, k, n))
        curve.append(float(np.mean(np.abs(gaps))))
    return curve
