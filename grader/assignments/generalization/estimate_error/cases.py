"""Trees whose error is to be estimated."""

from collections.abc import Iterator
from dataclasses import dataclass

from numpy.random import Generator

from ....trees.generate import split
from ....trees.tree import Node, Tree
from ..distribution import distribution
from ..fit.examples import Examples, examples
from ..predict.cases import random_tree


def always(is_right: bool, k: int = 2) -> Tree:
    """The full tree that is never wrong, or never right. Any estimate of its error is exact."""
    level = [Node(float(label == is_right)) for label in distribution(k).y]
    for feature in reversed(range(k)):
        level = [split(0, 0.5, *pair, feature) for pair in zip(level[::2], level[1::2], strict=True)]
    return Tree(level[0])


@dataclass(frozen=True)
class Estimate:
    tree: Tree
    k: int
    n: int
    training: Examples | None = None  # The student's own tree on these, if they have one, replaces `tree`.


REPEATED = Estimate(Tree(Node(1)), 4, 50)


def share_cases(rng: Generator) -> Iterator[list[Estimate]]:
    """Each has two trees, so that no constant passes. In the second, every mistake is a 1 for a 0."""
    yield [Estimate(always(is_right), 2, 20) for is_right in (True, False)]
    nearly = always(True)
    nearly.leaves[1].prediction = 1
    yield [Estimate(nearly, 2, 1500), Estimate(Tree(split(0, 0.5, 1, 1, 0)), 4, 1500)]


def unchanged_cases(rng: Generator) -> Iterator[Estimate]:
    yield Estimate(always(True), 2, 3)


def given_cases(rng: Generator) -> Iterator[Estimate]:
    yield Estimate(Tree(Node(1)), 4, 3000)  # On uniform features, its error would be one half.
    yield Estimate(Tree(split(1, 0.5, 1, 0, 4)), 5, 1000)
    yield Estimate(Tree(random_tree(rng, [0, 1, 2], 3)), 3, 1000)


def fitted_cases(rng: Generator) -> Iterator[Estimate]:
    for k, m in ((4, 10), (10, 30)):
        yield Estimate(Tree(random_tree(rng, list(range(k)), 4)), k, 1500, examples(rng, k, m))


def size_cases(rng: Generator) -> Iterator[Estimate]:
    return (Estimate(Tree(Node(1)), 4, n) for n in (1, 7, 13, 17))
