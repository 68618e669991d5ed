"""Part 5. Measure how far training error is from true error."""

from collections.abc import Callable
from typing import Any

import numpy as np
from estimate_error import estimate_error
from fit import fit
from generate import generate


def gap_curve(
    k: int, sizes: list[int], repeats: int, n: int, learner: Callable[..., Any] = fit
) -> list[float]:
    """Return the mean of |training error - true error| for each m in sizes, in the order of sizes.

    sizes holds different numbers m >= 1, in any order. k >= 2, repeats >= 1 and n >= 1.
    learner(X, y) returns (T, training_error), as fit does. The checks pass your fit, and other learners.

    - For each m, call learner exactly `repeats` times, each time on m new examples of k features.
    - Take the training error from what learner returns. Do not work it out again.
    - Estimate each tree's true error on n fresh examples, as estimate_error does.
    - Take the absolute difference for each tree first, then the mean over the repeats. Do not round it.
    - Do not change sizes.

    >>> few, many = gap_curve(4, [5, 500], 20, 1000)
    >>> few > 0.1 > many
    True
    """
    raise NotImplementedError
