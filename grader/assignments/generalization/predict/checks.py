"""`predict`, on trees of the course's own."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from operator import eq

import numpy as np

from ....engine.checks import Check, Exercise, Wrong
from ....engine.feedback.rules import DiagnosisRules
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.figures import drawn
from ....trees.tree import Tree, read_tree
from ....trees.values import Array, as_numbers, misshapen
from ....trees.votes import prediction_faults
from ..repairs import IN_LOOP
from .cases import Query, plain_cases, shuffled_cases, small_cases, usual_layouts
from .repairs import REPAIRS

FUNCTION = "predict"
RULES = DiagnosisRules[tuple[Tree, Array, Array]]()  # The tree, X and the predictions.


@RULES.add("returns-inside-loop", f"Every row stops after one split, {IN_LOOP}")
def one_step(evidence: tuple[Tree, Array, Array]) -> bool:
    tree, X, got = evidence
    if len(tree.inner) < 4 or not np.ptp(got):  # Too little to tell it by.
        return False
    left, right = (child.prediction for child in tree.root.children)
    return np.array_equal(got, np.where(X[:, tree.root.feature], right, left))


def judge(student: Student, case: Query) -> Iterator[Fault]:
    """The order of the nodes is to blame if another order of the same tree goes well, and not otherwise."""
    try:
        faults = list(_faults(student, case))
    except Wrong as wrong:
        faults = [wrong.fault]
    for fault in map(student.with_evidence, faults):
        T, X = case
        if T.shape[1] > 1 and any(
            _holds(student, each, X) for each in usual_layouts(read_tree(T, X.shape[1]))
        ):
            yield replace(fault, rule="order")
        else:
            yield replace(fault, unless=("paths",) if T.shape[1] > 3 else ())


def _holds(student: Student, T: Array, X: Array) -> bool:
    with suppress(Wrong):
        return not any(_faults(student, (T, X)))
    return False


def _faults(student: Student, case: Query) -> Iterator[Fault]:
    T, X = case
    tree, value = read_tree(T, X.shape[1]), student.call(FUNCTION, T, X)
    if (got := as_numbers(value)) is None or got.shape != (len(X),):
        raise misshapen(value, "one prediction for each row, with shape ({n},)", n=len(X))
    for fault in prediction_faults(got, tree.predict(X)[:, None].tolist(), X, eq):
        row = fault.params["row"]
        leaf = next(leaf for leaf in tree.leaves if tree.reach(X)[leaf.index, row])
        # A report does not show the whole of a long X.
        message, params = "The prediction for the row {values} is wrong.", {"values": X[row].tolist()}
        fault = replace(fault, message=message, params=fault.params | params)
        yield RULES.explain((tree, X, got), fault, drawn(tree, "The leaf that this row reaches", leaf))


PREDICT = Exercise(
    "predict",
    "Predict with a tree",
    5,
    "predict.py",
    (FUNCTION,),
    (
        Check("paths", "Each row gets the prediction of its leaf", judge, plain_cases, 2.5, True),
        Check("order", "The nodes may come in any order", judge, shuffled_cases),
        Check("small", "It takes a single leaf, and a single row", judge, small_cases),
        Check("arguments", "The arguments are left as they were", judge, small_cases, 0.5),
    ),
    repairs=REPAIRS,
)
