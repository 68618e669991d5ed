"""Experiments for `gap_curve`, each with the learner that it is given."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ....trees.tree import Node, Tree
from ....trees.values import Array
from ..estimate_error.cases import always
from ..fit.examples import Examples, examples

LEAF = Tree(Node(1)).write()


@dataclass(frozen=True)
class Experiment:
    k: int
    sizes: list[int]
    repeats: int
    n: int
    script: tuple[tuple[Array, float], ...] = ((LEAF, 0.0),)  # What the learner returns, in turn.
    trial: Examples | None = None  # If the student's `fit` works on these, it is the learner instead.
    by_heart: bool = False  # The learner is right on its examples, and wrong on all others.


def _scripted(rng: Generator, sizes: list[int], repeats: int, rights: list[bool]) -> Experiment:
    """Trees whose error any estimate finds exactly, with made-up training errors."""
    errors = rng.permutation(np.arange(1, 50))[: len(sizes) * repeats] / 128
    script = ((always(rights[i % len(rights)]).write(), error) for i, error in enumerate(errors.tolist()))
    return Experiment(2, sizes, repeats, 30, tuple(script))


def difference_cases(rng: Generator) -> Iterator[Experiment]:
    for each in (np.random.default_rng(0), rng):
        yield _scripted(each, [6], 1, [False])
        yield _scripted(each, [6], 1, [True])


def mean_cases(rng: Generator) -> Iterator[Experiment]:
    return (_scripted(each, [8, 3, 5], 3, [True, False]) for each in (np.random.default_rng(0), rng))


def fresh_cases(rng: Generator) -> Iterator[Experiment]:
    yield Experiment(8, [80], 1, 79, by_heart=True)
    # Two examples, be they for training or not, cannot give the leaf's error of about a third.
    yield Experiment(4, [2], 1, 1999)


def own_cases(rng: Generator) -> Iterator[Experiment]:
    yield Experiment(10, [10, 30, 100], 2, 800, trial=examples(rng, 10, 30))
