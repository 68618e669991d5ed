"""Slips in the number and form of a forest's trees that can be undone."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ....engine.checks import Repair, proof_by
from ....engine.results import Diagnosis
from ....engine.student import Student
from ....trees.values import Array
from ..probing import tree_in
from ..slips import beginners_repairs
from .cases import own_labels, train

Call = Callable[..., Any]


def _asking_for(more: int, call: Call, X: Array, y: Array, nt: int) -> Any:
    return call(X, y, nt + more)


def _newest(call: Call, X: Array, y: Array, nt: int) -> Any:
    before, value = call(X[:1], y[:1], 1), call(X, y, nt)
    are_lists = isinstance(before, list) and isinstance(value, list)
    return value[len(before) :] if are_lists else None


def _one_by_one(call: Call, *args: Any) -> Any:
    return call(*args, via=f"{__package__}.harness:one_by_one")


def _trees_alone(call: Call, X: Array, *args: Any) -> Any:
    value = call(X, *args)
    if not isinstance(value, list) or not all(isinstance(each, list | tuple) for each in value):
        return value
    return [next((part for part in each if tree_in(part, X.shape[1])), each) for each in value]


@proof_by
def _counts_right(student: Student) -> bool:
    """Two counts are tried, as any fixed number of trees is one off from some count."""
    return all(train(student, own_labels(2, nt)) for nt in (2, 4))


OFF_BY_ONE = Diagnosis("tree-count-off-by-one", "The list is always one tree off. Check your loop's range.")
GROWS = Diagnosis(
    "keeps-earlier-trees", "The list grows from call to call. A default or global list is made only once."
)
ONE_TREE = Diagnosis("one-tree-only", "There is one tree whatever nt is. Add each tree inside the loop.")
EXTRAS = Diagnosis("results-too-many", "Each tree comes with something else. Only the trees are due.")

REPAIRS = (
    *beginners_repairs("trees", _counts_right),
    *(Repair(OFF_BY_ONE, "trees", partial(_asking_for, more), proof=_counts_right) for more in (1, -1)),
    Repair(GROWS, "trees", _newest, proof=_counts_right),
    Repair(ONE_TREE, "trees", _one_by_one, proof=_counts_right),
    Repair(EXTRAS, "trees", _trees_alone, proof=_counts_right),
)
