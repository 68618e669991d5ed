"""The usual given splitter: one feature at a time, with all of its cuts scored at once."""

from typing import Any

import numpy as np


def entropysplit(X: Any, y: Any, weights: Any = None) -> tuple[int, float, float] | None:
    weights = np.ones(len(y)) if weights is None else np.asarray(weights)
    mass = (y[:, None] == np.unique(y)) * (weights / weights.sum())[:, None]
    best = None
    for feature, f in enumerate(X.T):
        order = np.argsort(f)
        values = f[order]
        cuts = np.flatnonzero(values[:-1] < values[1:])
        if not cuts.size:
            continue
        running = np.cumsum(mass[order], axis=0)
        left = running[cuts]
        entropies = weighted_entropy(left) + weighted_entropy(running[-1] - left)
        i = np.argmin(entropies)
        if best is None or entropies[i] < best[2]:
            best = feature, float(values[cuts[i]] + values[cuts[i] + 1]) / 2, float(entropies[i])
    return best


def weighted_entropy(side: Any) -> Any:
    shares = side / np.sum(side, axis=1, keepdims=True)
    return -np.sum(side * np.log2(np.where(shares > 0, shares, 1)), axis=1)
