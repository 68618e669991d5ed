"""Predict with boosted trees."""

from evaltree import evaltree
from grow import Array
from vote import vote


def evalboost(BDT: list[tuple[float, Array]], X: Array) -> Array:
    """Return the label with the greatest total alpha, for each row of X."""
    return vote([evaltree(T, X) for _, T in BDT], [alpha for alpha, _ in BDT])
