"""The usual ways in which a cell array holds a forest or a boosted model."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ....octave.values import cell, contents, is_cell
from ....trees.values import Array
from .matrices import is_tree

ROW, COLUMN = (1, -1), (-1, 1)
Layout = Callable[[list[Array], list[float]], Any]  # From trees and alphas.


def outline(value: Any) -> Any:
    """Equal for two models of the same size and layout."""
    if is_tree(value):
        return "tree"
    if is_cell(value):
        return value.shape, [outline(item) for item in contents(value)]
    return np.shape(value) or (1, 1) if isinstance(value, np.ndarray | float) else type(value)


def _forest(shape: tuple[int, int], trees: list[Array], alphas: list[float]) -> Array:
    return cell(trees, shape)


def _blocks(step: int, shape: Any, trees: list[Array], alphas: list[float]) -> Array:
    return cell([item for part in (alphas, trees)[::step] for item in part], shape)


def _alternating(step: int, shape: Any, trees: list[Array], alphas: list[float]) -> Array:
    return cell([item for pair in zip(alphas, trees, strict=True) for item in pair[::step]], shape)


def _pairs(step: int, outer: Any, inner: Any, trees: list[Array], alphas: list[float]) -> Array:
    return cell([cell(pair[::step], inner) for pair in zip(alphas, trees, strict=True)], outer)


def _halves(step: int, outer: Any, inner: Any, pack: Any, trees: list[Array], alphas: list[float]) -> Array:
    return cell([pack(alphas), cell(trees, inner)][::step], outer)


def _appended(step: int, outer: Any, pack: Any, trees: list[Array], alphas: list[float]) -> Array:
    return cell([pack(alphas), *trees] if step == 1 else [*trees, pack(alphas)], outer)


def _vector(shape: tuple[int, int], alphas: list[float]) -> Array:
    return np.reshape(alphas, shape)


LINES, STEPS = (ROW, COLUMN), (1, -1)  # A step of -1 puts the tree before its alpha.
VECTORS = [partial(_vector, line) for line in LINES]
PACKS = [*VECTORS, *(partial(cell, shape=line) for line in LINES)]

FORESTS: list[Layout] = [partial(_forest, line) for line in LINES]
BOOSTS: list[Layout] = [
    *(partial(_blocks, step, (-1, 2)) for step in STEPS),
    *(partial(_alternating, step, shape) for shape, step in product([(2, -1), *LINES], STEPS)),
    *(partial(_blocks, *choice) for choice in product(STEPS, LINES)),
    *(partial(_pairs, *choice) for choice in product(STEPS, LINES, LINES)),
    *(partial(_halves, *choice) for choice in product(STEPS, LINES, LINES, PACKS)),
    *(partial(_appended, *choice) for choice in product(STEPS, LINES, VECTORS)),
]
