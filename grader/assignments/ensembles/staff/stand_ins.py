"""The reference's functions, answering for a student's faulty ones.

They run in the judge on arguments that student code chose, so each first makes sure that they are
small and well formed. Their parameters are the contract's.
"""

import math
from copy import copy
from functools import lru_cache
from typing import Any

import numpy as np

from ....staff.course.built_in import reference_function
from ....trees.tree import read_tree
from ....trees.values import Array, as_numbers
from ....worker import wire

KEPT_SIZE = 8000  # Bytes.
MAX_CELLS = 500_000
MAX_ROWS = 2000  # For growing a tree, which can take time cubic in them when each has its own label.
MAX_LABELS = 64
MAX_MAGNITUDE = 1e150  # Squares and midpoints stay finite, so every cut parts its points.


def _reference(name: str, *args: Any) -> Any:
    """Students' code asks much the same of it, so its answers to small questions are kept."""
    question = wire.dumps({"args": args})
    return copy(_kept(name, question)) if len(question) < KEPT_SIZE else _worked_out(name, args)


@lru_cache(4096)
def _kept(name: str, question: bytes) -> Any:
    return _worked_out(name, wire.loads(question)["args"])


def _worked_out(name: str, args: tuple[Any, ...]) -> Any:
    file = "cart" if name in ("update", "bestsplit") else name
    with np.errstate(all="ignore"):
        return reference_function("ensembles", file, name)(*args)


def _array(value: Any, dimensions: int, rows: int | None = None) -> Array:
    array = as_numbers(value)
    if array is None or array.ndim != dimensions or rows not in (None, len(array)) or array.size > MAX_CELLS:
        raise ValueError("an array has the wrong shape")
    if not (np.abs(array) < MAX_MAGNITUDE).all():
        raise ValueError("an array holds NaN, infinity or a huge number")
    return array


def _tree(value: Any, X: Array) -> Array:
    return read_tree(value, X.shape[1]).write()


def id3tree(X: Any, y: Any, maxdepth: Any = math.inf, weights: Any = None) -> Any:
    X = _array(X, 2)
    y = _array(y, 1, len(X))
    if len(X) > MAX_ROWS or X.size > 10 * MAX_ROWS or len(np.unique(y)) > MAX_LABELS:
        raise ValueError("there is more data than any check passes")
    weights = None if weights is None else _array(weights, 1, len(X))
    return _reference("id3tree", X, y, math.inf if maxdepth is None else float(maxdepth), weights)


def evaltree(T: Any, X: Any) -> Any:
    X = _array(X, 2)
    if len(X) > MAX_ROWS:
        raise ValueError("there is more data than any check passes")
    return _reference("evaltree", _tree(T, X), X)


def prunetree(T: Any, X: Any, y: Any) -> Any:
    X = _array(X, 2)
    if len(X) > MAX_ROWS:
        raise ValueError("there is more data than any check passes")
    return _reference("prunetree", _tree(T, X), X, _array([] if y is None else y, 1, len(X)))


def evalforest(F: Any, X: Any) -> Any:
    return evalboost([(1, T) for T in F], X)


def evalboost(BDT: Any, X: Any) -> Any:
    X = _array(X, 2)
    if len(BDT) * len(X) > MAX_CELLS:
        raise ValueError("there is more data than any check passes")
    return _reference("evalboost", [(float(alpha), _tree(T, X)) for alpha, T in BDT], X)


def update(i: Any, n: Any, mean_left: Any, mean_right: Any, s: Any, r: Any, y_next: Any) -> Any:
    return _reference("update", *map(float, (i, n, mean_left, mean_right, s, r, y_next)))


def bestsplit(f: Any, y: Any) -> Any:
    f = _array(f, 1)
    return _reference("bestsplit", f, _array(y, 1, len(f)))


STAND_INS: dict[str, Any] = {
    function.__name__: function
    for function in (id3tree, evaltree, prunetree, evalforest, evalboost, update, bestsplit)
}
