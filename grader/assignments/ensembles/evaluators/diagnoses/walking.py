"""Mistakes on the way down one tree."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .....engine.feedback.rules import DiagnosisRules
from .....trees.generate import chain, line
from .....trees.shrinking import cleaned, tidied, widened
from .....trees.values import Array
from ... import misconceptions
from ...probing import same, tree_in
from ..cases import PredictCase, changed
from .evidence import EvaluatorEvidence, Expected

Misreading = Callable[[Array], Array]  # The matrix that a mistaken walk behaves as if it had been given.

RULES = DiagnosisRules[EvaluatorEvidence]()
rule = RULES.add


def _linked(T: Array, left: Any, right: Any) -> Array:
    return changed(T, slice(3, 5), np.where(T[3] != 0, [left, right], 0))


def _stopped(T: Array, where: Array) -> Array:
    return changed(T, slice(3, 5), np.where(where, 0, T[3:5]))


def _columns(T: Array) -> Array:
    return np.arange(T.shape[1])


def _expected_under(misread: Misreading, case: PredictCase) -> Expected | None:
    """None if the misread matrix is no tree, so that anything may happen."""
    with np.errstate(invalid="ignore"):
        T = misread(case.matrices[0])
    T = changed(T, 1, np.where(T[1] == -1, case.X.shape[1] - 1, T[1]))  # As Python reads an index of -1.
    tree = tree_in(T, case.X.shape[1])
    return tree.predict(case.X)[:, None].tolist() if tree else None


def _misreads(misread: Misreading, e: EvaluatorEvidence) -> bool:
    if not e.is_walk or e.has_right_values:
        return False
    expected = _expected_under(misread, e.case)
    if expected is not None and not e.gave(expected):
        return False
    revealing = [(walk, labels) for walk in e.walks if (labels := _expected_under(misread, walk.case))]
    return all(walk.gave(labels) for walk, labels in revealing) and any(
        not walk.is_right for walk, _ in revealing
    )


MISREADINGS: list[tuple[str, str, Misreading]] = [
    (*misconceptions.EQUAL_GOES_RIGHT, lambda T: changed(T, 2, np.nextafter(T[2], -np.inf))),
    (
        "cut-has-tolerance",
        "A point a little above the cut went left. Compare exactly, with no tolerance or rounding.",
        lambda T: changed(T, 2, T[2] + 0.005),
    ),
    (
        "cut-truncated",
        "The cut lost its fraction. Features and links are whole numbers, but cuts are not.",
        lambda T: changed(T, 2, np.trunc(T[2])),
    ),
    (
        "predictions-truncated",
        "The prediction lost its fraction. What type of numbers does the result hold?",
        lambda T: changed(T, 0, np.trunc(T[0])),
    ),
    (
        "sides-swapped",
        "Small values went right. A point with x[feature] <= cut follows the link in row 3.",
        lambda T: _linked(T, T[4], T[3]),
    ),
    (*misconceptions.HEAP, lambda T: _linked(T, 2 * _columns(T) + 1, 2 * _columns(T) + 2)),
    (*misconceptions.NODE_ORDER, lambda T: _linked(T, _columns(T) + 1, T[4])),
    (*misconceptions.NODE_ORDER, lambda T: _linked(T, T[3], T[3] + 1)),
    (
        "one-step-only",
        "It stops one step below the root. Go on until a leaf.",
        lambda T: _stopped(T, _columns(T) > 0),
    ),
    (
        "leaf-by-cut",
        "A cut of 0 was taken for a leaf, but 0 is a cut like any other. Only the links mark a leaf.",
        lambda T: _stopped(T, T[2] == 0),
    ),
    (
        "leaf-by-feature",
        "Feature 0 was taken for a leaf, but it is the first feature. Only the links mark a leaf.",
        lambda T: _stopped(T, T[1] == 0),
    ),
    (
        "features-from-one",
        "It read the feature before the one in row 1. Features are numbered from 0 already.",
        lambda T: changed(T, 1, T[1] - 1),
    ),
    (
        "parent-prediction",
        "That is the prediction of the leaf's parent. Take the one of the leaf itself.",
        lambda T: changed(T, 0, T[0, np.nan_to_num(T[5]).astype(int) % T.shape[1]]),
    ),
]
RULES.add_each(MISREADINGS, _misreads)


@rule("root-not-reset", "Later points get the first point's leaf. Each point starts again at the root.")
def root_not_reset(e: EvaluatorEvidence) -> object:
    return e.is_walk and all(each.gave(each.case.accepted[:1] * len(each.case.X)) for each in (e, e.walks[0]))


@rule("steps-capped", "It gives up after a fixed number of steps. Go on until a leaf, however deep.")
def steps_capped(e: EvaluatorEvidence) -> object:
    depth = e.case.trees[0].nodes[-1].depth
    if not e.is_walk or depth < 4 or e.has_right_values:
        return False
    steps = e.probe([chain(list(range(depth + 1))).write()], line(depth + 1)).predictions
    return steps and 1 < steps[-1] < depth and steps == np.minimum(range(depth + 1), steps[-1]).tolist()


def _is_fixed_by(fix: Callable[[Array, int], Array], e: EvaluatorEvidence) -> bool:
    T = e.case.matrices[0]
    return (
        e.is_walk
        and not same(T, fixed := fix(T, e.case.X.shape[1]))
        and e.retry(matrices=[fixed]).is_right
        and not e.retry(matrices=[widened(T)]).is_right
    )


@rule(*misconceptions.LITTER)
def reads_unused_cells(e: EvaluatorEvidence) -> object:
    return _is_fixed_by(cleaned, e) and e.walks[1].is_right


@rule(*misconceptions.NODE_ORDER)
def assumes_node_order(e: EvaluatorEvidence) -> object:
    return _is_fixed_by(tidied, e) and not _is_fixed_by(cleaned, e) and e.walks[0].is_right
