"""The data on which `boosttree` is called, and the call itself."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from .... import datasets
from ....engine.feedback.display import show
from ....engine.results import Fault
from ....engine.student import Student
from ....trees import generate
from ....trees.boosting import Boosting, Model
from ....trees.sample import Classes
from ....trees.tree import TRIMMED, read_trees
from ....trees.values import Array, as_number, misshapen

FUNCTION = "boosttree"
DEFAULT_ROUNDS, DEFAULT_DEPTH = 100, 3
KEPT_MODELS = 16  # For each case.
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]]
# The error nears 1/2 only as 1/2 - 1/(2t), so every round must run, and each tree is one cut.
SLOW_X, SLOW_Y = [[0], [0], [1]], [1, -1, 1]


@dataclass(frozen=True)
class Boost:
    sample: Classes
    options: tuple[Any, ...]  # nt and maxdepth, as far as they are passed.
    default_depths: tuple[int, ...] = (DEFAULT_DEPTH,)  # Any one of them is right.

    @property
    def rounds(self) -> int:
        return int(self.options[0]) if self.options else DEFAULT_ROUNDS

    @property
    def maxdepth(self) -> float:
        return float(self.options[1]) if len(self.options) > 1 else self.default_depths[0]

    def faults(self, model: Model) -> Iterator[Fault]:
        others = self.default_depths[1:] if len(self.options) < 2 else ()
        if any(not any(Boosting(self.sample, depth).faults(model, self.rounds)) for depth in others):
            return iter(())
        return (replace(fault, call=self._short_call()) for fault in self._faults(model))

    def _faults(self, model: Model) -> Iterator[Fault]:
        """Right solutions grow the same trees, but their alphas seldom agree to the last bit."""
        trees = tuple(tree.shape for _, tree in model)
        if trees in self._right_trees:
            yield from self._right_trees[trees].alpha_faults(model)
            return
        boosting, is_right = Boosting(self.sample, self.maxdepth), True
        for fault in boosting.faults(model, self.rounds):
            is_right = False
            yield fault
        if is_right and len(self._right_trees) < KEPT_MODELS:
            self._right_trees[trees] = boosting

    @cached_property
    def _right_trees(self) -> dict[Hashable, Boosting]:
        return {}

    def _short_call(self) -> str | None:
        """For many copies of a few rows, which would be too long to write out."""
        X, y = self.sample.X, self.sample.y
        starts = np.flatnonzero(np.diff(np.column_stack([X, y]), axis=0, prepend=np.nan).any(1))
        if len(y) <= 20 or len(starts) > 8:
            return None
        counts = np.diff([*starts, len(y)]).tolist()
        data = f"np.repeat({X[starts].tolist()}, {counts}, 0)", f"np.repeat({y[starts].tolist()}, {counts})"
        return f"boosttree({', '.join([*data, *map(show, self.options)])})"

    def smaller(self) -> Iterator[Boost]:
        """Two labels stay two, and three or more stay at least three."""
        X, y = self.sample.X, self.sample.y
        rows = np.arange(len(y))

        def keeping(choices: Iterable[Array]) -> Iterator[Boost]:
            enough = min(len(self.sample.labels), 3)
            return (boost(X[kept], y[kept], *self.options) for kept in choices if len(set(y[kept])) >= enough)

        yield from keeping((*np.array_split(rows, 2), rows[::2], rows[1::2]))
        for nt in range(1, min(self.rounds, 6)) if self.options else ():
            yield boost(X, y, nt, *self.options[1:])
        if self.maxdepth > 1 and len(self.options) > 1:
            yield boost(X, y, self.rounds, 1)
        yield from keeping(np.delete(rows, gone) for gone in np.array_split(rows, min(len(rows), 16)))
        for feature in range(X.shape[1]) if X.shape[1] > 1 else ():
            yield boost(np.delete(X, feature, 1), y, *self.options)


def call_boosttree(student: Student, case: Boost) -> Any:
    X, y = case.sample.X, case.sample.y
    time_factor = 5 if case.rounds * len(y) > 200 else 1
    return student.call(FUNCTION, X, y, *case.options, via=TRIMMED, time_factor=time_factor)


def train(student: Student, case: Boost) -> Model:
    return read_model(call_boosttree(student, case), case.sample.X.shape[1])


def read_model(value: Any, features: int) -> Model:
    is_list = isinstance(value, list | tuple)
    if not is_list or not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in value):
        raise misshapen(value, "a {list} of {pairs}")
    alphas = [number for alpha, _ in value if (number := as_number(alpha)) is not None]
    if len(alphas) < len(value):
        raise misshapen(value, "a {list} of {pairs}, each with its alpha first")
    return list(zip(alphas, read_trees([matrix for _, matrix in value], features), strict=True))


def boost(X: Any, y: Any, *options: Any) -> Boost:
    return Boost(Classes(np.array(X, float), np.array(y)), options)


def on_line(y: list[int], *options: Any) -> Boost:
    return boost(generate.line(len(y)), y, *options)


def inseparable(rng: Generator, nt: int, maxdepth: int, labels: tuple[int, ...] = (-1, 1)) -> Boost:
    """No tree of that depth fits it: it holds a line with more changes of label than the tree has cuts."""
    run = 2**maxdepth + 1
    X = np.vstack([generate.points(rng, 6, 2), np.column_stack([np.arange(run), np.full(run, 0.25)])])
    y = np.concatenate([generate.labels(rng, 6, labels), np.resize(labels, run)])
    order = rng.permutation(len(y))
    return boost(X[order], y[order], nt, maxdepth)


def mixed(counts: list[int], *options: Any, labels: tuple[int, ...] = (-1, 1)) -> Boost:
    """Places on a line, each with so many points of either label. No tree fits it, however deep."""
    places = np.arange(len(counts))
    return boost(
        np.repeat(places // 2, counts)[:, None], np.repeat(np.resize(labels, len(counts)), counts), *options
    )


# Each has ten points of either label, and its first stump errs on a different share of them.
BALANCED = ([1, 5, 4, 1, 1, 3, 4, 1], [1, 7, 8, 1, 1, 2])


def balanced_cases(nt: int) -> list[Boost]:
    return [mixed(counts, nt, 1) for counts in BALANCED]


def first_cases(rng: Generator) -> Iterator[Boost]:
    """With two rounds, and errors far from 1/2, so that a slip in when to stop leaves a first tree."""
    for a, b in generate.PAIRS[:3]:
        yield on_line([a, a, b, b, a], 2, 1)
    yield mixed(BALANCED[0], 2, 2)
    yield mixed([1, 3, 4, 1], 2, DEFAULT_DEPTH)  # A tree of any depth is right here.


def reweighting_cases(rng: Generator) -> Iterator[Boost]:
    yield from balanced_cases(6)
    yield on_line([1, 1, -1, -1, 1], 3, 1)
    for maxdepth in (1, 2, 2):
        yield inseparable(rng, 5, maxdepth)


def alpha_cases(rng: Generator) -> Iterator[Boost]:
    yield mixed(BALANCED[0], 4, 1)
    yield inseparable(rng, 4, 1)
    yield inseparable(rng, 4, 2)


def label_cases(rng: Generator) -> Iterator[Boost]:
    for labels in generate.PAIRS[1:]:
        yield mixed(BALANCED[0], 3, 1, labels=labels)


def round_cases(rng: Generator) -> Iterator[Boost]:
    yield on_line([1, 1, -1, -1, 1, 1], 15, 1)
    # Errors near 0 and near 1/2 are no reason to stop, and must not be clipped.
    yield boost(np.repeat([0, 1, 2], [300, 299, 1])[:, None], np.repeat([1, -1, 1], [300, 299, 1]), 3, 1)
    # Feature j errs on row j alone, so each round halves the error, and the lightest weights with it.
    sides = np.arange(16) % 2
    yield boost(sides[:, None] ^ np.eye(16, 12, dtype=int), 2 * sides - 1, 12, 1)
    counts = [51, 50, 50, 52, 50, 50]
    yield boost(np.repeat([0, 0, 1, 1, 2, 2], counts)[:, None], np.repeat([1, -1] * 3, counts), 2, 1)
    yield boost(SLOW_X, SLOW_Y, DEFAULT_ROUNDS + 1, 1)


def perfect_cases(rng: Generator) -> Iterator[Boost]:
    yield on_line([-1, 1], 3, 1)
    yield boost(XOR, [-1, 1, 1, -1], 2, 2)
    yield boost(generate.points(rng, 8, 2), generate.labels(rng, 8, (-1, 1)), 2, math.inf)
    # The greedy first tree errs here, and a later one does not.
    yield on_line([1, -1, -1, 1, 1, 1, -1, -1, -1], 4, 2)
    for _ in range(3):
        yield boost(generate.points(rng, 7, 3), generate.labels(rng, 7, (-1, 1)), 4, 2)


def hopeless_cases(rng: Generator) -> Iterator[Boost]:
    yield boost(XOR, [-1, 1, 1, -1], 3, 1)
    yield boost([[1]] * 3, [1, 1, -1], 3, 1)
    yield on_line([1, -1, -1, -1], 3, 0)


def default_cases(rng: Generator) -> Iterator[Boost]:
    yield on_line([1, -1] * 4 + [1], 2)
    yield boost(SLOW_X, SLOW_Y)


def data_cases(rng: Generator) -> Iterator[Boost]:
    X, y = datasets.load("heart")
    yield boost(X, 2 * y - 1, 4, 2)


def samme_cases(rng: Generator) -> Iterator[Boost]:
    yield on_line([1, 2, 3], 3, 1)
    yield on_line([-5, -5, -5, 0, 0, 8, 8, 8, 8, -5], 4, 1)
    for labels, maxdepth in zip(generate.LABEL_SETS[-4:], (2, 1, 1, 2), strict=True):
        yield inseparable(rng, 5, maxdepth, labels)


def samme_edge_cases(rng: Generator) -> Iterator[Boost]:
    yield on_line([1, 2, 3, 4, 5], 4, 1)  # The error starts above 1/2, which still beats guessing.
    yield on_line([1, 2, 3], 3, 2)
    yield boost([[1]] * 4, [1, 1, 2, 3], 3, 1)
    yield boost(*datasets.load("iris"), 4, 1)
