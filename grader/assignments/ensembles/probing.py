"""Calls and readings for diagnosis rules, to which a failed call is evidence and not an error."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...engine.checks import Wrong
from ...engine.results import Fault
from ...trees.tree import Tree, read_tree
from ...trees.values import Array, as_numbers


def caught(call: Callable[..., Any], *args: Any) -> Any:
    """What a call returns, or the Wrong that it ends in."""
    try:
        return call(*args)
    except Wrong as wrong:
        return wrong


def recurs(fault: Fault, again: Fault) -> bool:
    """Whether a repeated call went wrong in the same way at the same node."""
    return (fault.code, fault.params.get("node")) == (again.code, again.params["node"])


def tree_in(value: Any, features: int) -> Tree | None:
    try:
        return None if isinstance(value, Wrong) else read_tree(value, features)
    except Wrong:
        return None


def same(value: Any, other: Any) -> bool:
    first, second = as_numbers(value), as_numbers(other)
    return first is not None and second is not None and np.array_equal(first, second)


def matrix_in(value: Any) -> Array:
    """A result with six rows, tree or not. Anything else has no columns."""
    matrix = as_numbers(value)
    return matrix if matrix is not None and matrix.ndim == 2 and len(matrix) == 6 else np.empty((6, 0))
