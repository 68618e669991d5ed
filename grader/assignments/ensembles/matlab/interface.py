"""MATLAB's calling conventions: points are columns, depths count levels, and models have any format."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ....engine.interface import Interface, Kind, Signature
from ....octave.values import is_matrix
from . import models
from .layouts import Layout
from .matrices import from_matlab, to_matlab

SIGNATURES = {
    "id3tree": Signature(("points", "row", "depth", "row"), "tree"),
    "evaltree": Signature(("tree", "points"), "row"),
    "prunetree": Signature(("tree", "points", "row"), "tree"),
    "forest": Signature(("points", "row", "count"), "forest"),
    "evalforest": Signature(("forest", "points"), "row"),
    "boosttree": Signature(("points", "row", "count", "depth"), "boost"),
    "evalboost": Signature(("boost", "points"), "row"),
}
FUNCTIONS = tuple(SIGNATURES)


def interface(layout_of: Callable[[str], Layout]) -> Interface:
    """Each student chooses how to lay out a "forest" and a "boost", which `layout_of` finds out."""

    def write_forest(trees: Any) -> Any:
        return layout_of("forest")([to_matlab(T) for T in trees], [])

    def write_boost(pairs: Any) -> Any:
        return layout_of("boost")([to_matlab(T) for _, T in pairs], [alpha for alpha, _ in pairs])

    kinds = {
        "points": Kind(_columns, _if_given(np.transpose)),
        "row": Kind(_columns, _if_given(np.ravel)),
        "count": Kind(from_student=_if_given(np.ravel)),
        "depth": Kind(lambda depth: depth + 1, _if_given(_depth)),
        "tree": Kind(to_matlab, from_matlab),
        "forest": Kind(write_forest, partial(read_model, has_alphas=False)),
        "boost": Kind(write_boost, partial(read_model, has_alphas=True)),
    }
    return Interface(SIGNATURES, kinds)


def _columns(value: Any) -> Any:
    return np.atleast_2d(np.array(value, float).T)


def _depth(levels: Any) -> Any:
    return levels.item() - 1 if levels.size == 1 else math.nan


def _if_given(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """In MATLAB, [] stands for an argument that is left off."""
    return lambda value: convert(value) if is_matrix(value) and value.shape != (0, 0) else None


def read_model(value: Any, has_alphas: bool, guide: models.Guide | None = None, nt: float = 0) -> Any:
    if (model := models.read(value, has_alphas, guide, nt)) is None:
        return None
    trees = list(map(from_matlab, model.trees.values()))
    return list(zip(model.alphas.values(), trees, strict=True)) if model.alphas else trees
