"""Training sets for the two learners, and how a failing one shrinks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from .... import datasets
from ....engine.results import Fault
from ....engine.student import Student
from ....trees import generate
from ....trees.depth_limits import MAX_DEPTH
from ....trees.growth import Growth
from ....trees.sample import Classes, Sample, Targets
from ....trees.shrinking import fewer, ranks
from ....trees.tree import TRIMMED, Tree, read_tree
from ....trees.values import Array
from ..harnessed import Sharing

# Small cases never reach this maxdepth. It is finite, so that mishandling infinity fails one check only.
DEEP = 12
# Labels along a line whose best cut by entropy is not the best by Gini, error rate or unweighted entropies.
MEASURED = (1, 2, 2, 1, 3, 2)


@dataclass(frozen=True)
class Training:
    sample: Sample
    maxdepth: float | None = DEEP  # None leaves it to the default.
    weights: Array | None = None

    @property
    def args(self) -> tuple[Any, ...]:
        optional = [value for value in (self.maxdepth, self.weights) if value is not None]
        return self.sample.X, self.sample.y, *optional

    @property
    def function(self) -> str:
        return "cart" if isinstance(self.sample, Targets) else "id3tree"

    def call(self, student: Student) -> Any:
        time_factor = 5 if len(self.sample.y) > 50 else 1
        return student.call(self.function, *self.args, via=TRIMMED, time_factor=time_factor)

    def faults(self, value: Any) -> Iterator[Fault]:
        return self.growth(read_tree(value, self.sample.X.shape[1])).faults()

    def growth(self, tree: Tree) -> Growth:
        return Growth(tree, self.sample, math.inf if self.maxdepth is None else self.maxdepth, self.weights)

    def rows(self, rows: Array | slice) -> Training:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self._on(self.sample.X[rows], self.sample.y[rows]), weights=weights)

    @property
    def distinct(self) -> Training:
        """Without the rows that repeat an earlier one."""
        return self.rows(np.sort(np.unique(self.sample.X, axis=0, return_index=True)[1]))

    def smaller(self) -> Iterator[Training]:
        X, y, weights = self.sample.X, self.sample.y, self.weights
        yield from map(self.rows, fewer(len(y)))
        yield from (self._on(X[:, features], y) for features in fewer(X.shape[1]))
        if weights is not None:
            yield replace(self, weights=None)
        if len(y) <= DEEP:  # Without a limit, a larger case might outgrow a tree in heap order.
            unlimited = None if weights is None else math.inf
            if self.maxdepth != unlimited:
                yield replace(self, maxdepth=unlimited)
        if self.maxdepth is not None and 1 < self.maxdepth < DEEP:
            yield replace(self, maxdepth=self.maxdepth - 1)
        if not np.array_equal(X, plain := np.apply_along_axis(ranks, 0, X)):
            yield self._on(plain, y)
        if not np.array_equal(y, ranks(y, 1)):
            yield self._on(X, ranks(y, 1))
        if weights is not None and not np.array_equal(weights, ranks(weights, 1)):
            yield replace(self, weights=ranks(weights, 1))

    def _on(self, X: Array, y: Array) -> Training:
        return replace(self, sample=type(self.sample)(X, y))


@dataclass(frozen=True)
class Trainings:
    """The cases that both learners get, with class labels or with numbers."""

    kind: type[Sample]

    def random(self, rng: Generator, n: int, d: int, choices: tuple[int, ...] = (1, 2)) -> Sample:
        y = generate.eighths(rng, n) if self.kind is Targets else generate.labels(rng, n, choices)
        return self.kind.of(generate.points(rng, n, d), y)

    def growth_cases(self, rng: Generator) -> Iterator[Training]:
        yield Training(self.kind.of([[11], [12]], [1, 2]))
        yield Training(self.kind.of([[11, 5], [12, 5]], [1, 2]))  # Some take d for the greatest depth.
        yield Training(self.kind.of([[0], [1], [2], [3]], [1, 2, 2, 1]))
        yield Training(self.kind.of([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 2, 2, 1]))
        yield Training(self.kind.of([[0], [1], [0]], [1, 2, 1]))  # The first and last rows are equal.
        for low in (0, 999):  # Close values differ, near 0 and far from it.
            X = [[5, low + 0.001], [5, low + 0.002], [5, low + 0.003]]
            yield Training(self.kind.of(X, [1000, 999.875, 1000]))
        # Pure but for one point, which no threshold on purity or gain may pass over.
        yield Training(self.kind.of(np.arange(400)[:, None] // 100, 2 - (np.arange(400) == 399) / 8))

    def prediction_cases(self, rng: Generator) -> Iterator[Training]:
        yield Training(self.kind.of([[0], [1], [2]], [-7, -7, 9]))
        yield Training(self.kind.of([[0], [1], [2]], [3, 8, 8]))
        for choices in generate.LABEL_SETS:
            yield Training(self.random(rng, 6, 2, choices))

    def split_cases(self, rng: Generator) -> Iterator[Training]:
        yield Training(self.kind.of(generate.line(len(MEASURED)), MEASURED))
        for feature in range(3):  # Each feature wins once, on rows that are not in its order.
            yield Training(
                self.kind.of(np.roll([[3, 0, 5], [0, 1, 7], [2, 2, 6], [1, 3, 4]], feature, 1), [9, 1, 9, 1])
            )
        for d in (1, 2, 2, 3, 4, 6):
            yield Training(self.random(rng, 12, d, (1, 2, 3)))
        yield Training(self.random(rng, 3, 8))
        for sizes in ([5, 6], [6, 5]) if self.kind is Targets else ():
            yield Training(self.kind.of(generate.line(12) >= sizes, generate.NEAR_TIE))

    def leaf_cases(self, rng: Generator) -> Iterator[Training]:
        yield Training(self.kind.of([[0], [1], [2], [3]], [2, 2, 2, 2]))
        yield Training(self.kind.of([[1, 2]] * 3, [1, 2, 2]))
        yield Training(self.kind.of([[4, 1]], [3]))
        yield Training(self.kind.of([[0], [0], [0], [1], [1]], [1, 2, 2, 1, 2]))
        yield Training(self.kind.of([[0], [1], [2], [3], [4]], [999.875] * 3 + [0.375] * 2))
        yield Training(self.kind.of(rng.integers(2, size=(12, 2)), generate.labels(rng, 12, (1, 2, 3))))

    def depth_cases(self, rng: Generator) -> Iterator[Training]:
        for maxdepth in (1, 0, 2):
            yield Training(self.kind.of(generate.line(5), [1, 2, 3, 4, 5]), maxdepth)
        yield Training(self.kind.of(generate.line(8), range(8)), 2)
        for maxdepth in (2, 3, 4):
            yield Training(self.kind.of(generate.line(18), rng.permutation(18)), maxdepth)
            yield Training(self.random(rng, 12, 2), maxdepth)

    def unlimited_cases(self, rng: Generator) -> Iterator[Training]:
        """Labels that alternate along a line force a chain of splits."""
        sample = self.kind.of(generate.line(MAX_DEPTH + 1), 1 + np.arange(MAX_DEPTH + 1) % 2)
        yield Training(sample, None)
        yield Training(sample, math.inf)

    def plain_cases(self, rng: Generator) -> Iterator[Training]:
        yield Training(self.kind.of([[3, 1], [0, 2], [2, 0], [1, 3], [4, 4]], [1, 2, 3, 4, 5]))

    def argument_cases(self, rng: Generator) -> Iterator[Training | Sharing]:
        [case] = self.plain_cases(rng)
        yield case if self.kind is Targets else replace(case, weights=np.full(5, 2.0))
        yield Sharing(case)


CLASSIFICATION, REGRESSION = Trainings(Classes), Trainings(Targets)


def weighted_cases(rng: Generator) -> Iterator[Training]:
    yield Training(Classes.of([[0], [1], [2]], [1, 1, 2]), DEEP, np.array([1.0, 1.0, 8.0]))
    yield Training(Classes.of([[0]] * 3, [1, 1, 2]), DEEP, np.array([1.0, 1.0, 8.0]))
    yield Training(Classes.of([[0], [1], [2]], [1, 2, 2]), DEEP, np.array([0.5, 0.3, 0.1]))
    yield Training(Classes.of([[0], [1], [2]], [1, 2, 1]), DEEP, np.array([1.0, 1e-5, 2.0]))
    yield Training(Classes.of([[0]] * 3, [1, 2, 1]), DEEP, np.array([2.0, 3.0, 2.0]))  # Two outweigh one.
    # Each child needs the weights of its own points.
    yield Training(
        Classes.of([[0]] * 3 + [[1]] * 3, [1, 1, 2, 4, 3, 3]), DEEP, np.array([1.0, 1, 8, 8, 1, 1])
    )
    for weights in ([1.0, 1, 8], [8.0, 1, 1]):  # The weights alone choose the cut.
        yield Training(Classes.of([[0], [1], [2]], [1, 2, 3]), DEEP, np.array(weights))
    # Neither a small total nor a small lead counts as none.
    yield Training(Classes.of([[0], [1], [2]], [1, 1, 2]), DEEP, np.array([1e-9, 1e-9, 8e-9]))
    for weights in ([1, 1, 1.0001], [1.0001, 1, 1]):
        yield Training(Classes.of([[0], [1], [2]], [1, 2, 3]), DEEP, np.array(weights))
    for scale, choices in zip((1, 1, 0.01, 1e-4, 100, 1, 0.125, 1), generate.LABEL_SETS[2:], strict=True):
        yield Training(
            CLASSIFICATION.random(rng, 10, 2, choices), DEEP, scale * rng.integers(1, 10, 10) ** 2.0
        )


def classification_data(rng: Generator) -> Iterator[Training]:
    for name in ("iris", "heart"):
        yield Training(Classes(*datasets.load(name)), 15)
    X, y = datasets.load("digits")
    rows = rng.choice(len(y), 60, replace=False)
    yield Training(Classes(X[rows], y[rows]), 15)


def regression_data(rng: Generator) -> Iterator[Training]:
    yield Training(Targets.of(*datasets.load("cpu_performance")), 6)
