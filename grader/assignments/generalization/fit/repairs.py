"""Slips that spoil every tree of a learner, though it knows how to grow one."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ....engine.checks import Repair, Wrong, proof_by
from ....engine.results import Diagnosis
from ....engine.student import Student
from ....trees.growth import Growth
from ....trees.tree import read_tree
from .. import mends
from ..harness import Function
from ..repairs import repair
from .cases import GROWING, PICTURED
from .diagnoses import LOG_OF_ZERO
from .result import fitted

PAIR_SWAPPED = "pair-swapped", "The tree comes first: `return T, training_error`."
TRANSPOSED = (
    "transposed",
    "T has a row for each node, and needs a column for each. Transpose it before any use.",
)
NO_LINK = "missing-link-mark", "Where there is no link, write 0."
FROM_ONE = "features-from-one", "Row 1 counts the features from 1. It holds a column of X, so X1 is 0."
CUT_AT_ONE = "cut-at-one", "With a cut of 1, both 0 and 1 go left. Cut at 0.5."
SIDES_SWAPPED = "sides-swapped", "The sides are swapped: points whose feature is 0 go to the column in row 3."


def _with_error(call: Function, X: Any, y: Any) -> Any:
    value = call(X, y)
    with suppress(Wrong):
        return value, float(np.mean(read_tree(value, X.shape[1]).predict(X) != y))
    return value


def repairs_of(learner: str) -> tuple[Repair, ...]:
    def gives_a_tree(student: Student) -> bool:
        return bool(fitted(student, learner, GROWING[0]).tree.inner)

    def never(student: Student, *codes: str) -> bool:
        faults = Growth(fitted(student, learner, PICTURED).tree, PICTURED, None).faults()
        return all(fault.code not in codes for fault in faults)

    def grows(student: Student) -> bool:
        return never(student, "must-split", "empty-side")

    def labels(student: Student) -> bool:
        return never(student, "wrong-label")

    alone = Diagnosis("tree-alone", "Return both results: `return T, training_error`.")
    repairs = (
        Repair(alone, "error", _with_error, proof=proof_by(gives_a_tree)),
        repair(mends.swapped_pair, "error", *PAIR_SWAPPED, gives_a_tree),
        repair(mends.finite_logs, "splits", *LOG_OF_ZERO, grows),
        repair(mends.nodes_in_rows, "links", *TRANSPOSED, gives_a_tree),
        repair(mends.other_mark_for_no_link, "links", *NO_LINK, gives_a_tree),
        repair(mends.features_from_one, "links", *FROM_ONE, gives_a_tree),
        repair(mends.cuts_at_one, "links", *CUT_AT_ONE, grows),
        repair(mends.children_swapped, "links", *SIDES_SWAPPED, labels),
    )
    return tuple(replace(each, function=learner) for each in repairs)
