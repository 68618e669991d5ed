"""Runs in the worker: cuts padded tree matrices down to their reachable columns before they are sent."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

WIDE = 500


def trimmed(function: Callable[..., Any], *args: Any) -> Any:
    return _trim(function(*args), depth=0)


def tidied(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Calls a function that is known to be right with arrays for lists, and unpads its result."""
    value = function(*(_as_array(each) if isinstance(each, list) else each for each in args), **kwargs)
    if isinstance(packed := _trim(value, depth=2), dict):
        matrix = np.array(packed["matrix"], float)
        order = np.argsort(packed["columns"])
        matrix[3:] = order[np.searchsorted(packed["columns"], matrix[3:], sorter=order)]
        return matrix
    return value if value is None or isinstance(value, tuple) else _as_array(value)


def _as_array(value: Any) -> Any:
    with suppress(TypeError, ValueError):
        return np.array(value, float)
    return value


def _trim(value: Any, depth: int) -> Any:
    if isinstance(value, np.ndarray) and value.dtype == object:  # Such as trees of different sizes.
        value = value.tolist()
    if type(value) is np.ndarray and value.size <= WIDE:
        return value
    with suppress(Exception):  # What is no tree is sent as it is, for the judge to describe.
        matrix = getattr(value, "A", value)  # Indexing an np.matrix never yields a row of numbers.
        if len(matrix) == 6 and len(matrix[0]) > WIDE and all(len(row) == len(matrix[0]) for row in matrix):
            return _reachable(matrix)
    if isinstance(value, list | tuple) and depth < 2:
        return [_trim(item, depth + 1) for item in value]
    return value


def _reachable(matrix: Any) -> dict[str, Any]:
    columns, seen = [0], {0}
    for column in columns:
        for link in (matrix[3][column], matrix[4][column]):
            if 0 < link < len(matrix[0]) and int(link) not in seen:
                seen.add(int(link))
                columns.append(int(link))
    return {"columns": columns, "matrix": [[row[column] for column in columns] for row in matrix]}
