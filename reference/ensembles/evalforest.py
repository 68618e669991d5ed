"""Predict with a forest."""

from evaltree import evaltree
from grow import Array
from vote import vote


def evalforest(F: list[Array], X: Array) -> Array:
    """Return the label that most trees predict, for each row of X."""
    return vote([evaltree(T, X) for T in F], [1.0] * len(F))
