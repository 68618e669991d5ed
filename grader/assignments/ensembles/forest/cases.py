"""The data on which `forest` is called, and the call itself."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from .... import datasets
from ....engine.student import Student
from ....trees.bagging import MANY_ROWS
from ....trees.generate import PAIRS, line
from ....trees.tree import TRIMMED, Tree, read_trees
from ....trees.values import Array, misshapen

FUNCTION = "forest"
COPIES = 25  # A point with this many copies is missed by a bootstrap sample less than once in 10^10.
SEED = 4780  # Of the student's randomness. Were it the course's, a lucky one could let a mistake pass.


@dataclass(frozen=True)
class ForestCase:
    X: Array
    y: Array
    nt: int
    call: str | None = None  # A short way to write a large input.
    is_cut_down: bool = False  # Too few rows are left to say anything about the samples.

    def smaller(self) -> Iterator[ForestCase]:
        rows = np.arange(len(self.y))
        choices = [rows[:size] for size in (2, 4, 6) if size < len(rows)]
        choices += [np.delete(rows, row) for row in rows if 2 < len(rows) <= 6]
        for kept in choices:
            yield ForestCase(self.X[kept], self.y[kept], min(self.nt, 3), is_cut_down=True)
        if self.is_cut_down and self.nt > 1:
            yield replace(self, nt=self.nt - 1)
        if self.is_cut_down and self.X.shape[1] > 1:
            yield replace(self, X=self.X[:, :1])


def call_forest(student: Student, case: ForestCase) -> Any:
    student.seed = SEED
    time_factor = 5 if case.nt * len(case.y) > 200 else 1
    return student.call(FUNCTION, case.X, case.y, case.nt, via=TRIMMED, time_factor=time_factor)


def train(student: Student, case: ForestCase) -> list[Tree]:
    value = call_forest(student, case)
    if isinstance(value, np.ndarray) and value.ndim == 3:
        value = list(value)
    if not isinstance(value, list | tuple) or len(value) != case.nt:
        raise misshapen(value, "a {list} of nt trees, here {nt}", nt=case.nt)
    return read_trees(value, case.X.shape[1])


def own_labels(n: int, nt: int) -> ForestCase:
    return ForestCase(line(n), 1 + np.arange(n), nt)


def separable(d: int, decisive: int, nt: int, labels: tuple[int, int] = (1, 2)) -> ForestCase:
    """The decisive feature has the largest values. The others take theirs equally often in both classes."""
    rows = np.tile([[0.0], [0.0], [1.0], [1.0]], d)
    rows[:, decisive] = 5, 7, 5, 7
    call = f"forest(np.tile({rows.tolist()}, (12, 1)), np.tile({list(labels)}, 24), {nt})"
    return ForestCase(np.tile(rows, (12, 1)), np.tile(labels, 24), nt, call)


def alternating(depth: int, nt: int) -> ForestCase:
    """Each cut can part only one point from the rest, so fitting them all takes that depth."""
    values, text = np.arange(depth + 1).repeat(COPIES), f"np.arange({depth + 1}).repeat({COPIES})"
    call = f"forest(1.0 * {text}[:, None], 1 + {text} % 2, {nt})"
    return ForestCase(1.0 * values[:, None], 1 + values % 2, nt, call)


def tree_cases(rng: Generator) -> Iterator[ForestCase]:
    for nt, labels in zip((3, 1, 2, 6), PAIRS, strict=False):
        yield separable(1, 0, nt, labels)


def feature_cases(rng: Generator) -> Iterator[ForestCase]:
    yield separable(2, 1, 12)
    yield separable(3, 0, 8)
    yield separable(16, 15, 8)


def shuffled(n: int, nt: int) -> ForestCase:
    """Its order is fixed, as that bears on how the trees split."""
    case = own_labels(n, nt)
    return replace(case, X=np.random.default_rng(SEED).permutation(case.X))


def draw_cases(rng: Generator) -> Iterator[ForestCase]:
    yield shuffled(3, 240)
    yield shuffled(MANY_ROWS, 1)  # Draws that are balanced over the whole forest give a lone tree every row.


def outliers(nt: int) -> ForestCase:
    """Eight rows have labels of their own, each between close rows of label 1. Pruning takes their leaves."""
    X = (16 * np.arange(8)[:, None] + [-4.0, -1, 0, 1, 4]).reshape(-1, 1)
    y = 1 + np.outer(1 + np.arange(8), [0, 0, 1, 0, 0]).ravel()
    call = (
        "forest((16 * np.arange(8)[:, None] + [-4.0, -1, 0, 1, 4]).reshape(-1, 1), "
        f"1 + np.outer(1 + np.arange(8), [0, 0, 1, 0, 0]).ravel(), {nt})"
    )
    return ForestCase(X, y, nt, call)


def data_cases(rng: Generator) -> Iterator[ForestCase]:
    yield ForestCase(np.array([[1.0, 2.0]]), np.array([5]), 2)
    yield ForestCase(*datasets.load("iris"), 2)
