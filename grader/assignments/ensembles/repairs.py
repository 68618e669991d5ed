"""What the repairs of learners, evaluators and pruning share."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np

from ...engine.checks import Repair
from ...engine.results import Diagnosis
from ...engine.student import Student
from ...trees.generate import heap_columns, preorder_columns
from ...trees.tree import read_tree
from ...trees.values import Array, as_numbers
from . import mending, misconceptions
from .harnessed import Case, faults_in
from .probing import caught

Around = Callable[..., Any]
Slip = tuple[Diagnosis | None, Around]
MAX_HEAP_DEPTH = 8


def proved(
    slips: dict[str, list[Slip]], cases: Iterable[Case], despite: Collection[str]
) -> tuple[Repair, ...]:
    """Repairs, by the check that each costs. One counts only if the cases go from wrong to right with it.

    `despite` names the rules that a second mistake may break meanwhile.
    """
    listed = list(cases)

    def proof(student: Student) -> bool:
        faults = (faults_in(case, caught(case.call, student)) for case in map(student.fit, listed))
        return all(fault.rule in despite for found in faults for fault in found)

    return tuple(
        Repair(diagnosis, check, around, proof=proof)
        for check, each in slips.items()
        for diagnosis, around in each
    )


def in_source(harness: str) -> Around:
    """Only Python has these harnesses."""
    return lambda call, *args: call(*args, via=f"{mending.__name__}:{harness}")


def in_result(fix: Callable[[Array, Array], Array]) -> Around:
    """`fix` gets a tree's matrix and the numbers of its columns, and may add columns at the end."""

    def around(call: Around, *args: Any) -> Any:
        value = call(*args)
        is_trimmed = isinstance(value, dict)
        T = as_numbers(value.get("matrix") if is_trimmed else value)
        if T is None or T.ndim != 2 or len(T) != 6 or not T.size:
            return value
        columns = as_numbers(value.get("columns")) if is_trimmed else np.arange(T.shape[1])
        if columns is None or columns.shape != T.shape[1:]:
            return value
        T = fix(T.copy(), columns)
        added = columns.max() + 1 + np.arange(T.shape[1] - len(columns))
        return {"matrix": T, "columns": np.append(columns, added)} if is_trimmed else T

    return around


def in_tree(fix: Callable[[Array, int], Array]) -> Around:
    """For functions that begin with T and X. `fix` gets T and the number of features."""
    return lambda call, T, X, *others: call(fix(T, X.shape[1]), X, *others)


def _in_preorder(T: Array, features: int) -> Array:
    tree = read_tree(T, features)
    return tree.write(preorder_columns(tree))


def _in_heap_order(T: Array, features: int) -> Array:
    tree = read_tree(T, features)
    if (depth := tree.nodes[-1].depth) > MAX_HEAP_DEPTH:
        return T
    return tree.write(heap_columns(tree), 2 ** (depth + 1) - 1)


NODE_ORDERS: list[Slip] = [
    (Diagnosis(*misconceptions.HEAP), in_tree(_in_heap_order)),
    (Diagnosis(*misconceptions.NODE_ORDER), in_tree(_in_preorder)),
]
TRANSPOSED_X = Diagnosis(
    "points-transposed",
    "It works once the points are transposed. Which index picks a point, and which a feature?",
)
IN_LOOP = Diagnosis(
    "returns-inside-loop", "It works once `return` comes after the loop. Inside, it ends the first pass."
)
# The engine names those that have no diagnosis here.
BEGINNERS_SLIPS: list[Slip] = [
    (None, in_source("whole_indices")),
    (None, in_source("return_at_end")),
    (IN_LOOP, in_source("return_after_loop")),
]
