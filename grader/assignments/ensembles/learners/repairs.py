"""Slips of a learner that can be undone, so that the tree behind them is still judged."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ....engine.checks import Repair, proof_by
from ....engine.results import Diagnosis
from ....trees.sample import Sample, Targets
from ....trees.values import Array, as_numbers
from .. import misconceptions
from ..repairs import BEGINNERS_SLIPS, TRANSPOSED_X, Around, Slip, in_result, in_source, proved
from .cases import DEEP, Training

SCALE = 2.0**26  # Exact, and so large that rounding to whole numbers then does no harm.


def _rows(*rows: int) -> Array:
    return np.isin(np.arange(6), rows)[:, None]


def _written(label: str, hint: str, fix: Callable[[Array], Array]) -> Slip:
    return Diagnosis(label, hint), in_result(lambda T, _: fix(T))


def _transposed(call: Around, *args: Any) -> Any:
    value = call(*args)
    return value if (matrix := as_numbers(value)) is None else matrix.T


def _with_parent_row(call: Around, *args: Any) -> Any:
    value = call(*args)
    matrix = as_numbers(value)
    return np.pad(matrix, [(0, 1), (0, 0)]) if matrix is not None and matrix.ndim == 2 else value


def _magnified(call: Around, X: Array, y: Array, *others: Any) -> Any:
    factor = SCALE if y.dtype == float else 1
    shrunk = in_result(lambda T, _: T / np.array([factor, 1, SCALE, 1, 1, 1])[:, None])
    return shrunk(call, X * SCALE, y * factor, *others)


def _with_weights(call: Around, X: Array, y: Array, maxdepth: float = math.inf, weights: Any = None) -> Any:
    return call(X, y, maxdepth, np.ones(len(y)) if weights is None else weights)


def _without_maxdepth(call: Around, *args: Any) -> Any:
    return call(*args[:2]) if len(args) == 3 else call(*args)


FORMAT: list[Slip] = [
    (Diagnosis("tree-transposed", "The matrix has a row per node. It needs a column per node."), _transposed),
    _written(
        *misconceptions.MINUS_ONE,
        lambda T: np.where(_rows(3, 4, 5) & (T == -1), 0, T),
    ),
    _written(
        "features-from-one", "Row 1 counts the features from 1. They start at 0.", lambda T: T - _rows(1)
    ),
    _written(
        "links-from-one",
        "The child links count the columns from 1. They start at 0, with the root.",
        lambda T: T - (_rows(3, 4) & (T > 0)),
    ),
    _written(
        "indices-from-one",
        "Features and columns are both counted from the wrong number. The root is the first column.",
        lambda T: T - (_rows(1, 3, 4, 5) & (T > 0)),
    ),
    _written(
        "children-swapped",
        "The children are the wrong way round. Row 3 leads to the points with x[feature] <= cut.",
        lambda T: T[[0, 1, 2, 4, 3, 5]],
    ),
    _written(
        "rows-swapped",
        "The feature and the cut have changed places in the matrix.",
        lambda T: T[[0, 2, 1, 3, 4, 5]],
    ),
    (
        Diagnosis("no-parent-row", "Each node has five entries. It needs a sixth, for its parent."),
        _with_parent_row,
    ),
    (TRANSPOSED_X, lambda call, X, *others: call(X.T, *others)),
]
SPLITS: list[Slip] = [
    _written(
        "cut-at-right-value",
        "The stored cut is the first value of the right side, and <= sends that point left. Cut below it.",
        lambda T: np.where(_rows(2), np.nextafter(T, -np.inf), T),
    ),
    (None, _magnified),
]
ENTROPY: Slip = (
    Diagnosis("log-of-zero", "A share of 0 has no logarithm, and 0 * log2(0) is NaN. It must count as 0."),
    in_source("safe_logs"),
)
OLD_NODES: Slip = (
    Diagnosis(
        "state-kept-between-calls",
        "It works once its lists start empty. A global or a default argument still holds old nodes.",
    ),
    in_source("afresh"),
)
NO_MAXDEPTH: Slip = (
    Diagnosis("maxdepth-unhandled", "It works when maxdepth is left off, but not when it is given."),
    _without_maxdepth,
)
WEIGHTS: list[Slip] = [
    (Diagnosis(*misconceptions.WHOLE_VECTOR), in_source("vectors_fitted")),
]


def repairs(kind: type[Sample]) -> tuple[Repair, ...]:
    # It needs both features and two levels, has no symmetry, and does not survive rounding.
    X = np.array([[0, 0], [0, 3], [3, 0], [3, 3], [3, 3]]) / 1024 + 10.125
    plain = Training(kind.of(X, [2, 3, 7, 7, 7]), DEEP)
    slips = {"links": [*FORMAT, OLD_NODES], "growth": BEGINNERS_SLIPS, "splits": SPLITS}
    if kind is not Targets:
        slips |= {"splits": [*SPLITS, ENTROPY], "weights": WEIGHTS}
    slips["depth"] = [NO_MAXDEPTH]
    found = proved(slips, [plain], despite=("links", "predictions", "leaves"))
    if kind is Targets:
        return found
    # That a crash goes away is proof enough here, whatever else is wrong with the tree.
    runs = proof_by(lambda student: student.fit(plain).call(student) is not None)
    return Repair(Diagnosis(*misconceptions.NO_DEFAULT_WEIGHTS), "weights", _with_weights, proof=runs), *found
