"""Slips in how `predict` reads its tree, or returns its result."""

import numpy as np

from ....engine.feedback import beginners
from ....engine.student import Student
from ....trees.tree import Tree
from .. import mends
from ..distribution import distribution
from ..repairs import IN_LOOP, repair
from .cases import UNEVEN

FLOAT_AS_INDEX = next(each for each, _ in beginners.RULES.tests if each.label == "float-as-index")


def _is_right(student: Student) -> bool:
    tree, X = Tree(UNEVEN), distribution(3).X
    return np.array_equal(student.call("predict", tree.write(), X), tree.predict(X))


REPAIRS = (
    repair(mends.predictions_in_a_matrix, "small", "not-flat", "The result must be flat, with shape (m,)."),
    repair(
        mends.first_row_only,
        "paths",
        "returns-inside-loop",
        f"Only the first row is predicted, {IN_LOOP}",
        _is_right,
    ),
    repair(mends.indexes_with_floats, "paths", FLOAT_AS_INDEX.label, FLOAT_AS_INDEX.hint, _is_right),
    repair(
        mends.ones_go_left,
        "paths",
        "sides-swapped",
        "The sides are swapped: 0 goes left, to the column in row 3.",
        _is_right,
    ),
    repair(
        mends.reads_nodes_in_rows,
        "paths",
        "transposed",
        "It reads a row of T as a node. A node is a column: its feature is T[1, node].",
        _is_right,
    ),
)
