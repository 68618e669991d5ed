"""The weighted vote that forests and boosted trees share."""

import numpy as np
from grow import Array


def vote(ballots: list[Array], weights: list[float]) -> Array:
    """Return each point's label of greatest total weight; ballots[t] holds voter t's label for each point."""
    labels = np.unique(ballots)
    totals = np.zeros((len(ballots[0]), len(labels)))
    for ballot, weight in zip(ballots, weights, strict=True):
        totals += weight * (ballot[:, None] == labels)
    winners: Array = labels[totals.argmax(axis=1)]
    return winners
