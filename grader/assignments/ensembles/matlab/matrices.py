"""The tree matrix, between indices from 0 and indices from 1."""

from typing import Any

import numpy as np

from ....engine.checks import Wrong
from ....octave.values import Struct, cell, contents, is_cell, is_matrix
from ....trees.boosting import alphas_of
from ....trees.tree import read_tree, read_trees
from ....trees.values import Array
from ....worker.wire import Opaque


def to_matlab(T: Array) -> Array:
    """Only the cells that are in use change, so that litter stays litter and a leaf's zeros stay zeros."""
    matrix, tree = np.array(T, float), read_tree(T, 2**53)
    matrix[np.ix_([1, 3, 4], [node.column for node in tree.inner])] += 1
    matrix[5, [node.column for node in tree.nodes[1:]]] += 1
    return matrix


def due_alphas(X: Array, y: Array, matrices: list[Any]) -> list[float]:
    """They tell a model's alphas from its other numbers. There are none if a matrix is no tree."""
    try:
        return alphas_of(read_trees(list(map(from_matlab, matrices)), X.shape[1]), X, y)
    except Wrong:
        return []


def is_trimmed(value: Any) -> bool:
    """Whether trimmed.m made it."""
    if not is_cell(value) or value.shape != (1, 3):
        return False
    tag, columns, matrix = contents(value)
    return isinstance(tag, str) and tag == "trimmed" and is_matrix(columns) and _has_six_rows(matrix)


def untrimmed(value: Any) -> Any:
    """For showing a result, in which the student never put what trimmed.m made."""
    if is_trimmed(value):
        return Opaque("matrix of 6 rows")
    if isinstance(value, Struct):
        return Struct({name: untrimmed(items) for name, items in value.fields.items()})
    return cell(list(map(untrimmed, contents(value))), value.shape) if is_cell(value) else value


def is_tree(value: Any) -> bool:
    return _has_six_rows(value) or is_trimmed(value)


def _has_six_rows(value: Any) -> bool:
    return is_matrix(value) and value.ndim == 2 and len(value) == 6 and value.size > 0


def from_matlab(value: Any) -> Any:
    """What is no tree stays as it is, for the judge to describe."""
    if is_trimmed(value):
        return {"columns": value[0, 1].ravel() - 1, "matrix": from_matlab(value[0, 2])}
    if not _has_six_rows(value):
        return value if is_matrix(value) else None
    matrix = value.copy()
    matrix[1] -= 1
    matrix[3:5] -= (value[3:5] != 0) + 1.0 * (value[3:5] == 1)  # A link to the root must not read as none.
    matrix[5, 1:] -= 1
    return matrix
