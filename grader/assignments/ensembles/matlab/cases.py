"""Gives each case the labels 1 to K, so that what a student reads is just what their code was given."""

from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np

from ....trees.sample import Classes
from ....trees.shrinking import ranks
from ....trees.tree import Tree
from ....trees.values import Array
from ..boosting.cases import DEFAULT_DEPTH, Boost
from ..evaluators.cases import PredictCase
from ..forest.cases import ForestCase
from ..learners.cases import Training
from ..pruning.cases import Validation

FEW_LABELS = range(1, 10)  # Trees that predict only some of these may come from data that had them all.


@singledispatch
def relabelled(case: Any) -> Any:
    return case


@relabelled.register
def _(case: Training) -> Training:
    return replace(case, sample=_ranked(case.sample.X, case.sample.y))


@relabelled.register
def _(case: Boost) -> Boost:
    # The default maxdepth of 3 is fairly read as levels, as the original stubs have it, or as a depth.
    depths = DEFAULT_DEPTH - 1, DEFAULT_DEPTH
    return replace(case, sample=_ranked(case.sample.X, case.sample.y), default_depths=depths)


@relabelled.register
def _(case: ForestCase) -> ForestCase:
    return replace(case, y=_ranked(case.X, case.y).y)


@relabelled.register
def _(case: PredictCase) -> PredictCase:
    matrices, _ = _relabel(list(case.matrices), case.trees, np.empty(0))
    return replace(case, matrices=matrices)


@relabelled.register
def _(case: Validation) -> Validation:
    [T], y = _relabel([case.T], [case.tree], case.y)
    return replace(case, T=T, y=y)


def _ranked(X: Array, y: Array) -> Classes:
    return Classes(X, ranks(y, 1).astype(int))


def _relabel(matrices: list[Array], trees: list[Tree], y: Array) -> tuple[list[Array], Array]:
    labels = sorted({*y.tolist(), *(node.prediction for tree in trees for node in tree.nodes)})
    if all(label in FEW_LABELS for label in labels):
        return matrices, y
    matrices = [T.copy() for T in matrices]
    for T, tree in zip(matrices, trees, strict=True):
        columns = [node.column for node in tree.nodes]
        T[0, columns] = 1 + np.searchsorted(labels, T[0, columns])
    return matrices, 1 + np.searchsorted(labels, y)
