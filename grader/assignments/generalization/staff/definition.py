"""The homework's distribution for any k, worked out from its definition."""

from functools import cache

import numpy as np

from ..distribution import DECAY, REPEAT, Distribution


@cache
def worked_out(k: int) -> Distribution:
    X = np.indices((2,) * k).reshape(k, -1).T
    changes = np.abs(np.diff(X)).sum(1)
    chances = REPEAT ** (k - 1 - changes) * (1 - REPEAT) ** changes / 2
    # The vote is never tied: 0.9 is a root of no polynomial whose coefficients are all 1 or -1.
    lead = (2 * X[:, 1:] - 1) @ DECAY ** np.arange(k - 1)
    return Distribution(X, (X[:, 0] == (lead > 0)).astype(int), chances)
