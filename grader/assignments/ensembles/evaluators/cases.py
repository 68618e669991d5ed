"""Trees and points for the three evaluators, and how a failing case shrinks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from .... import datasets
from ....engine.results import Fault
from ....engine.student import Student
from ....trees import generate
from ....trees.depth_limits import MAX_DEPTH
from ....trees.generate import random_tree, split
from ....trees.shrinking import fewer, smaller_trees, without_unused_features
from ....trees.tree import Node, Tree, read_trees
from ....trees.values import Array
from ....trees.votes import prediction_faults, winners
from ..harnessed import FarLinks, Sharing

ENDS = np.array([[-1.0], [1.0]])
CLASSES = np.arange(1, 10)


@dataclass(frozen=True)
class PredictCase:
    matrices: Sequence[Array]
    X: Array
    alphas: Sequence[float] | None = None
    is_walk: bool = False  # One tree is passed on its own, not in a list.
    leans_on: tuple[str, ...] = ()  # Checks whose mistakes show here too, and must not cost again.

    @property
    def function(self) -> str:
        return "evaltree" if self.is_walk else "evalforest" if self.alphas is None else "evalboost"

    @property
    def args(self) -> tuple[Any, ...]:
        if self.alphas is not None:
            return list(zip(map(float, self.alphas), self.matrices, strict=True)), self.X
        return self.matrices[0] if self.is_walk else list(self.matrices), self.X

    def call(self, student: Student) -> Any:
        return student.call(self.function, *self.args)

    def faults(self, value: Any) -> Iterator[Fault]:
        return (
            replace(each, unless=self.leans_on) if each.rule is None else each
            for each in prediction_faults(value, self.accepted, self.X)
        )

    @cached_property
    def trees(self) -> list[Tree]:
        return read_trees(self.matrices, self.X.shape[1])

    @cached_property
    def accepted(self) -> list[list[float]]:
        return winners(self.trees, self.alphas or [1] * len(self.trees), self.X)

    def smaller(self) -> Iterator[PredictCase]:
        matrices = list(self.matrices)
        yield from (replace(self, X=self.X[rows]) for rows in fewer(len(self.X)))
        for kept in fewer(len(matrices)):
            alphas = None if self.alphas is None else [self.alphas[index] for index in kept]
            if alphas is None or any(alphas):
                yield replace(self, matrices=[matrices[index] for index in kept], alphas=alphas)
        for index, T in enumerate(matrices):
            for simpler in smaller_trees(T, self.X.shape[1]):
                yield replace(self, matrices=[*matrices[:index], simpler, *matrices[index + 1 :]])
        for narrower, X in without_unused_features(matrices, self.X):
            yield replace(self, matrices=narrower, X=X)


def changed(T: Array, rows: int | slice, values: Any) -> Array:
    T = T.copy()
    T[rows] = values
    return T


def leaning(check: str, cases: Iterable[PredictCase]) -> Iterator[PredictCase]:
    return (replace(case, leans_on=(check,)) for case in cases)


def stump(left: float, right: float) -> Array:
    return Tree(split(left, 0, left, right)).write()


def walk(matrix: Array, X: Any) -> PredictCase:
    return PredictCase([matrix], np.array(X, float), is_walk=True)


def routing_cases(rng: Generator) -> Iterator[PredictCase]:
    yield walk(stump(1, 2), ENDS)
    tree = Tree(split(1, 0.5, split(2, 1.5, 4, 5, feature=1), split(3, -0.5, 6, 7, feature=1)))
    yield walk(tree.write(), [[1, 0], [0, 2], [0, 1], [1, -1], [0, 2]])


def _around(cut: float) -> PredictCase:
    return walk(Tree(split(1, cut, 1, 2)).write(), [[cut], [cut + 0.001], [cut - 0.001]])


def boundary_cases(rng: Generator) -> Iterator[PredictCase]:
    yield walk(stump(1, 2), [[0], [1]])
    yield _around(-1)
    deep = walk(Tree(split(1, 1, split(2, 0, 4, 5), split(3, 2, 6, 7))).write(), generate.line(4))
    yield from leaning("routing", [*map(_around, (0.1, -2.7, 999.3)), deep])


def layout_cases(rng: Generator) -> Iterator[PredictCase | FarLinks]:
    for litter in (0, np.nan, 99):
        yield walk(generate.strewn(Tree(split(3, 0, 1, 2)), [0, 4, 2], litter), ENDS)
    yield from leaning("routing", _deep_layouts(rng))
    yield FarLinks(walk(stump(1, 2), ENDS))


def _deep_layouts(rng: Generator) -> Iterator[PredictCase]:
    tree = Tree(split(1, 0.5, 1, split(2, 1.5, 2, 3)))
    yield walk(tree.write([0, 4, 2, 3, 1], width=6), generate.line(3))  # Square, so it could be transposed.
    yield walk(tree.write([0, 1, 299, 2, 3], width=300), generate.line(3))  # A link needs over a byte.
    for litter in (0, np.nan, -1, 99, 1):
        X = generate.points(rng, 10, 3)
        yield walk(generate.littered(rng, random_tree(rng, X, CLASSES, 4), litter), X)
    yield walk(generate.chain(list(range(MAX_DEPTH + 1))).write(), generate.line(MAX_DEPTH + 1))
    X, y = datasets.load("heart")
    yield walk(random_tree(rng, X, y, 5).write(), X)


def small_cases(rng: Generator) -> Iterator[PredictCase]:
    yield walk(Tree(Node(3)).write(), ENDS)
    yield walk(stump(1, 2), [[1]])
    yield walk(stump(1, 2), [[1, -1, -1]])
    yield walk(stump(1, 2), [[1, -1], [-1, -1]])


def value_cases(rng: Generator) -> Iterator[PredictCase]:
    for left, right in ((0.5, 2.25), (0, -1), (-1000, 999.875), (1 / 3, -1 / 7)):
        yield walk(Tree(split(5, 0, left, right)).write(), ENDS)


def vote(matrices: Sequence[Array], X: Any = ENDS, alphas: Sequence[float] | None = None) -> PredictCase:
    return PredictCase(matrices, np.array(X, float), alphas)


def crowd(rng: Generator, X: Array, choices: Any, size: int) -> list[Array]:
    return [generate.shuffled(rng, random_tree(rng, X, np.array(choices), 2)) for _ in range(size)]


def majority_cases(rng: Generator) -> Iterator[PredictCase]:
    yield vote([stump(-1, 1), *[stump(1, -1)] * 3, stump(-1, 1)])
    for odd_one in range(3):
        yield vote([stump(-1, 1) if index == odd_one else stump(1, -1) for index in range(3)])
    yield vote([stump(-1, 1)] * 3, [[0], [1]])  # It may walk the trees itself, and must then mind the cut.


def plurality_cases(rng: Generator) -> Iterator[PredictCase]:
    for a, b in generate.PAIRS[1:4]:
        yield vote([stump(b, a), *[stump(a, b)] * 4, stump(b, a)])
    yield vote([stump(label, -label) for label in (3, 2, 2, 2, 9, 8, 1)])
    yield from leaning("majority", _close_votes(rng))


def _close_votes(rng: Generator) -> Iterator[PredictCase]:
    yield vote([Tree(Node(2)).write(), stump(1, 2), stump(2, 1)])
    yield vote([stump(1, 3), stump(1, 3), stump(3, 1)])
    yield vote([stump(label, -label) for label in (1, 1, 2, 3, 9)])
    yield vote([stump(-1, 1), stump(1, -1)])
    for choices, size in zip(generate.LABEL_SETS[3:], (3, 4, 5, 6, 7, 8, 9), strict=True):
        X = generate.points(rng, 8, 2)
        yield vote(crowd(rng, X, choices, size), X)
    # The counts do not fit in a byte, and the three trees in the middle decide.
    yield vote([stump(2, 2)] * 127 + [stump(1, 2)] * 3 + [stump(1, 1)] * 127)
    X, y = datasets.load("iris")
    yield vote(crowd(rng, X, y, 5), X[::5])


def small_forests(rng: Generator) -> Iterator[PredictCase]:
    yield vote([stump(-1, 1)])
    yield vote([stump(-1, 1)] * 3, [[1]])
    yield vote([Tree(Node(1)).write()] * 2)


def alpha_cases(rng: Generator) -> Iterator[PredictCase]:
    for X in ([[-2], [3]], [[2], [0], [-3]]):
        yield vote([stump(-1, 1)] * 3, X, [1, 0.5, 2])


def strength_cases(rng: Generator) -> Iterator[PredictCase]:
    agree, differ = stump(-1, 1), stump(1, -1)
    narrow, extreme = [(0.5, 1.0001), (0.5, 0.9999)], [(0, 1), (0.0001, 0.0003), (30, 70)]
    for weak, strong in [(1, 3), (2, 3), (0.25, 0.75), *narrow, *extreme]:
        yield vote([differ, agree, differ], ENDS, [weak, strong, weak])
    yield vote([differ] + [agree] * 101, ENDS, [0.805] + [0.008] * 101)  # It takes every weak tree to win.
    for alphas in ([4, 2, 1], [2, 4, 1], [1, 2, 4], [2, 3, 2], [2, 2.5, 1]):
        yield vote([agree, differ, agree if alphas[0] == 2 else differ], ENDS, alphas)
    for size in (3, 6, 9):
        X = generate.points(rng, 8, 2)
        trees, eighths = crowd(rng, X, (-1, 1), size), rng.integers(1, 20, size)
        eighths[0] += 1 - eighths.sum() % 2  # An odd total cannot tie, and ties are another check's.
        yield vote(trees, X, (eighths / 8).tolist())
    X, _ = datasets.load("heart")
    yield vote(crowd(rng, X, (-1, 1), 4), X[::10], [0.9, 0.4, 0.35, 0.3])


def label_cases(rng: Generator) -> Iterator[PredictCase]:
    for a, b in generate.PAIRS[1:]:  # However the trees are weighed, the odd one loses.
        yield vote([stump(a, b), stump(a, b), stump(b, a), stump(a, b), stump(a, b)], ENDS, [2, 2, 1, 2, 2])
    yield vote([stump(-1, 1), stump(1, -1)], ENDS, [1, 1])  # A tie must give a label too.
    yield from leaning("alphas", _weighted_labels())


def _weighted_labels() -> Iterator[PredictCase]:
    for a, b in generate.PAIRS[1:]:
        yield vote([stump(b, a), stump(a, b), stump(b, a)], ENDS, [0.5, 1.25, 0.5])
        yield vote([Tree(Node(b)).write(), stump(a, b), stump(b, a)], ENDS, [0.75, 0.5, 1])
        yield vote([Tree(Node(b)).write(), stump(a, b)], ENDS, [0.25, 0.5])


def small_models(rng: Generator) -> Iterator[PredictCase]:
    yield vote([stump(-1, 1)], ENDS, [0.5])
    yield vote([stump(-1, 1)] * 2, [[1]], [0.5, 1])
    for label in (-1, 1):
        yield vote([Tree(Node(label)).write()], ENDS, [2])


def argument_cases(case: PredictCase, rng: Generator) -> Iterator[PredictCase | Sharing]:
    yield case
    yield Sharing(case)
