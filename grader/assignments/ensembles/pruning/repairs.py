"""Slips of a pruner that can be undone, so that its decisions are still judged."""

import numpy as np

from ....engine.results import Diagnosis
from ....trees.values import Array
from ..repairs import BEGINNERS_SLIPS, NODE_ORDERS, TRANSPOSED_X, Slip, in_result, in_source, proved
from .cases import plain_cases, pruning_cases


def _both_links_cleared(T: Array, columns: Array) -> Array:
    T[3:5] *= (T[3:5] != 0).all(0)
    return T


def _minus_one_cleared(T: Array, columns: Array) -> Array:
    T[3:5][T[3:5] == -1] = 0
    return T


def _renumbered(T: Array, columns: Array) -> Array:
    """The links still name the columns that the nodes had before the others were dropped."""
    old = np.union1d(T[3:5], [0])
    if len(old) == len(columns):
        T[3:] = np.searchsorted(old, T[3:])
    return T


def _with_both_children(T: Array, columns: Array) -> Array:
    """A missing child becomes a leaf that predicts as its parent does."""
    sides, nodes = np.nonzero((T[3:5] == 0) & (T[4:2:-1] != 0))
    leaves = np.zeros((6, len(nodes)))
    leaves[0], leaves[5] = T[0, nodes], columns[nodes]
    T[3 + sides, nodes] = columns.max() + 1 + np.arange(len(nodes))
    return np.hstack([T, leaves])


SLIPS: dict[str, list[Slip]] = {
    "pruning": [
        *BEGINNERS_SLIPS,
        (TRANSPOSED_X, lambda call, T, X, y: call(T, X.T, y)),
        (None, in_source("choices_reversed")),
    ],
    "links": [
        (
            Diagnosis(
                "one-link-cleared", "A new leaf still has one of its child links. A leaf has 0 in both."
            ),
            in_result(_both_links_cleared),
        ),
        (
            Diagnosis("minus-one-for-no-link", "A new leaf's links are -1. Here a leaf has 0 in both."),
            in_result(_minus_one_cleared),
        ),
    ],
    "copy": [
        (
            Diagnosis(
                "prunes-one-child",
                "A node lost one child and kept the other. A split goes as a whole, or stays as a whole.",
            ),
            in_result(_with_both_children),
        )
    ],
    "layout": NODE_ORDERS,
}
_RNG = np.random.default_rng(0)  # These cases draw nothing from it.
REPAIRS = (
    *proved(SLIPS, pruning_cases(_RNG), despite=("copy", "links")),
    *proved({"links": [(None, in_result(_renumbered))]}, plain_cases(_RNG), despite=()),
)
