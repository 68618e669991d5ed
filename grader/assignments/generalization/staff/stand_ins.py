"""Right functions, answering for a student's faulty ones.

They run in the judge on arguments that student code chose, so each first makes sure that they are
small and well formed. The judge passes `rng`, so that a regrade draws the same examples.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

from ....staff.course.built_in import reference_function
from ....trees.tree import read_tree
from ....trees.values import Array, as_number, as_numbers
from .definition import worked_out

MAX_FEATURES = 15
MAX_ROWS = 20_000


def _whole(value: Any, low: int, high: int) -> int:
    if (number := as_number(value)) is None or not low <= number <= high or number % 1:
        raise ValueError(f"it needs a whole number from {low} to {high}")
    return int(number)


def _bits(value: Any, dimensions: int) -> Array:
    array = as_numbers(value)
    if array is None or array.ndim != dimensions or not array.size:
        raise ValueError("an array has the wrong shape")
    if len(array) > MAX_ROWS or max(array.shape[1:], default=0) > MAX_FEATURES:
        raise ValueError("there is more data than any check passes")
    if not np.isin(array, (0, 1)).all():
        raise ValueError("an array holds something other than 0 and 1")
    return array.astype(int)


def generate(k: Any, m: Any, *, rng: Generator | None = None) -> tuple[Array, Array]:
    return worked_out(_whole(k, 2, MAX_FEATURES)).sample(np.random.default_rng(rng), _whole(m, 1, MAX_ROWS))


def predict(T: Any, X: Any) -> Array:
    X = _bits(X, 2)
    tree = read_tree(T, X.shape[1])
    return np.asarray(reference_function("generalization", "predict", "predict")(tree.write(), X))


def fit(X: Any, y: Any) -> Any:
    X, y = _bits(X, 2), _bits(y, 1)
    if len(X) != len(y):
        raise ValueError("X and y differ in length")
    return reference_function("generalization", "fit", "fit")(X, y)


def estimate_error(T: Any, k: Any, n: Any, *, rng: Generator | None = None) -> float:
    X, y = generate(k, n, rng=rng)
    return float(np.mean(predict(T, X) != y))


STAND_INS: dict[str, Any] = {each.__name__: each for each in (generate, predict, fit, estimate_error)}
