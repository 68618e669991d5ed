"""Trees and validation sets for pruning, and how a failing case shrinks."""

from collections.abc import Iterator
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
from ....trees.pruning import pruning_findings
from ....trees.shrinking import fewer, ranks, smaller_trees, without_unused_features
from ....trees.tree import TRIMMED, Node, Tree, read_tree
from ....trees.values import Array
from ..harnessed import FarLinks, Sharing

ABSENT = 77  # No point has this label, so a root that predicts it stays. Shrinking replaces it.
DECISIONS = "pruning", "ties", "upwards", "error"  # The checks of which splits go.


@dataclass(frozen=True)
class Validation:
    T: Array
    X: Array
    y: Array
    is_mixed: bool = False  # It is too large to show one mistake and no other.

    @property
    def function(self) -> str:
        return "prunetree"

    @property
    def args(self) -> tuple[Any, ...]:
        return self.T, self.X, self.y

    @cached_property
    def tree(self) -> Tree:
        return read_tree(self.T, self.X.shape[1])

    def call(self, student: Student) -> Any:
        time_factor = 5 if len(self.y) > 50 else 1
        return student.call(self.function, *self.args, via=TRIMMED, time_factor=time_factor)

    def faults(self, value: Any) -> Iterator[Fault]:
        for _, _, fault in pruning_findings(self.tree, read_tree(value, self.X.shape[1]), self.X, self.y):
            is_excused = self.is_mixed and fault.rule in DECISIONS
            yield replace(fault, unless=(*fault.unless, *DECISIONS)) if is_excused else fault

    @property
    def with_worse_leaves(self) -> Validation:
        """The root and the leaves below depth 1 always err, so a split that tied now does harm."""
        T = self.T.copy()
        T[0, [0, *(leaf.column for leaf in self.tree.leaves if leaf.depth > 1)]] = ABSENT
        return replace(self, T=T)

    def smaller(self) -> Iterator[Validation]:
        yield from (Validation(self.T, self.X[rows], self.y[rows]) for rows in fewer(len(self.y)))
        yield from (replace(self, T=T) for T in smaller_trees(self.T, self.X.shape[1]))
        yield from (Validation(T, X, self.y) for [T], X in without_unused_features([self.T], self.X))
        columns = [node.column for node in self.tree.nodes]
        labels = np.concatenate([self.T[0, columns], self.y])
        if not np.array_equal(labels, plain := ranks(labels, 1)):
            T = self.T.copy()
            T[0, columns] = plain[: len(columns)]
            yield Validation(T, self.X, plain[len(columns) :].astype(int))


def on_line(root: Node, y: list[int], xs: Any = None) -> Validation:
    """Label i belongs to the point x = i, unless `xs` places it."""
    X = generate.line(len(y)) if xs is None else np.array(xs, float)[:, None]
    return Validation(Tree(root).write(), X, np.array(y))


def beside(subtree: Node, y: list[int]) -> Validation:
    """Hangs a subtree under a root that must stay, since pruning the root has a check of its own."""
    return on_line(split(9, -0.5, 9, subtree), [9, *y], range(-1, len(y)))


def pruning_cases(rng: Generator) -> Iterator[Validation]:
    yield on_line(split(1, 1.5, split(1, 0.5, 1, 2), 2), [1, 1, 2, 2])
    yield on_line(split(1, 0.5, 1, split(-1, 1.5, 1, -1)), [1, -1, -1])
    yield on_line(split(1, 1.5, split(1, 0.5, 2, 1), split(2, 3.5, 2, 1)), [1, 1, 2, 2, 2])


def tie_cases(rng: Generator) -> Iterator[Validation]:
    yield beside(split(1, 0.5, 1, 1), [1, 1])
    yield beside(split(1, 0.5, 1, 2), [1, 1, 2])
    yield on_line(split(1, 0.5, 2, split(1, 1.5, 1, 2)), [2])
    yield on_line(split(9, 1.5, split(1, 0.5, 1, 1), 9), [1, 1, 9])


def upward_cases(rng: Generator) -> Iterator[Validation]:
    yield beside(split(1, 0.5, 2, split(1, 1.5, 2, 1)), [1, 1, 1])
    yield beside(split(1, 1.5, split(1, 0.5, 1, 2), 2), [1, 1, 1])
    yield beside(generate.chain([1.0] + [2.0] * 5).root, [1] * 6)


def root_cases(rng: Generator) -> Iterator[Validation]:
    yield on_line(Node(1), [1, 2])
    yield on_line(Node(1), [2])
    yield on_line(split(1, 0.5, 1, 2), [1, 1])
    yield on_line(split(1, 0.5, 2, split(1, 1.5, 2, 1)), [1, 1, 1])


def copy_cases(rng: Generator) -> Iterator[Validation]:
    """The stored prediction is not the commonest validation label, nor either child's."""
    yield beside(split(1, 0.5, 3, 4), [1, 2, 2])
    yield beside(split(1, 0.5, 1, 2), [1, 2, 3, 3])


def random_case(
    rng: Generator, choices: tuple[int, ...], on_points: bool = False
) -> tuple[Tree, Array, Array]:
    X = generate.points(rng, 14, 2)
    tree = random_tree(rng, X, np.array(choices), 4, on_points)
    X = X[rng.integers(14, size=16)]
    # Most labels agree with the tree, so that some splits are worth keeping. None agrees with the root.
    y = tree.predict(X).astype(int)
    y[8:] = rng.choice(choices, 8)
    tree.root.prediction = ABSENT
    return tree, X, y


def error_cases(rng: Generator) -> Iterator[Validation]:
    yield beside(split(1, 0.5, 1, 2), [1, 2])
    yield beside(split(1, 0, 2, 1), [2, 1])
    yield on_line(split(ABSENT, 1, split(1, 0.5, 1, 2), 3), [1, 2, 3])  # The point on the cut saves a split.
    yield on_line(split(2, 0.5, 1, 9), [1, 3])  # A label is right or wrong, however near it is.
    yield beside(split(1, 1.5, split(1, 0.5, 1, 2), split(1, 2.5, 2, 1)), [1, 2, 2, 1])
    # What removing one split gains must not pay for removing another, in either order.
    yield on_line(split(ABSENT, 1.5, split(1, 0.5, 2, 2), split(3, 2.5, 3, 4)), [1, 1, 3, 4])
    yield on_line(split(ABSENT, 1.5, split(3, 0.5, 3, 4), split(1, 2.5, 2, 2)), [3, 4, 1, 1])
    # No gain is too small to keep, whether among many points or many errors.
    yield replace(beside(split(1, 299.5, 1, 2), [1, 3] * 150 + [2]), is_mixed=True)
    for index, choices in enumerate(generate.LABEL_SETS):
        tree, X, y = random_case(rng, choices, on_points=index % 2 == 0)
        yield Validation(tree.write(), X, y, is_mixed=True)


def layout_cases(rng: Generator) -> Iterator[Validation | FarLinks]:
    case = beside(split(1, 0.5, 2, split(1, 1.5, 2, 1)), [1, 1, 1])
    yield Validation(Tree(read_tree(case.T, 1).root).write([0, 5, 6, 4, 3, 2, 1]), case.X, case.y)
    useful = Tree(split(ABSENT, 0.5, 1, split(2, 1.5, 3, 3)))
    for link in (5, 299):  # A square matrix could be transposed, and a far link needs over a byte.
        yield Validation(useful.write([0, 1, link, 2, 3], link + 1), generate.line(3), np.array([1, 2, 2]))
    plain = Validation(useful.write(), generate.line(3), np.array([1, 2, 2]))
    for litter in (np.nan, 99):
        yield replace(plain, T=generate.strewn(useful, [0, 6, 4, 1, 3], litter))
    for litter in (0, np.nan, -1, 1):
        tree, X, y = random_case(rng, (1, 2, 3))
        yield Validation(generate.littered(rng, tree, litter), X, y, is_mixed=True)
    chain = generate.chain([2.0] * 2 + [1.0] * (MAX_DEPTH - 1))
    X = generate.line(MAX_DEPTH + 1)[[0, 1, 2, -1]]
    yield Validation(generate.shuffled(rng, chain), X, np.array([2, 2, 1, 1]), is_mixed=True)
    yield FarLinks(plain)


def plain_cases(rng: Generator) -> Iterator[Validation]:
    """Of two splits side by side, the first goes and the second stays."""
    kept = split(ABSENT, 3.5, split(ABSENT, 2.5, 3, 4), 5)
    yield on_line(split(ABSENT, 1.5, split(1, 0.5, 2, 2), kept), [1, 1, 3, 4, 5])


def link_cases(rng: Generator) -> Iterator[Validation]:
    yield from plain_cases(rng)
    yield beside(split(ABSENT, 0.5, 3, split(1, 1.5, 2, 2)), [3, 1, 1])  # The new leaf's parent is no root.


def argument_cases(rng: Generator) -> Iterator[Validation | Sharing]:
    yield from (replace(case, X=case.X[::-1], y=case.y[::-1], is_mixed=True) for case in plain_cases(rng))
    yield Sharing(on_line(split(1, 0.5, 1, 2), [1, 2]))
    yield Sharing(on_line(Node(1), [1]))


def contrasts() -> Iterator[tuple[Validation, Validation]]:
    """Each tree with labels that its splits harm, and with labels that they help."""
    for root in (
        split(1, 1.5, split(1, 0.5, 2, 3), split(1, 2.5, 4, 5)),
        split(1, 1.5, 2, 3),
    ):
        useful = Tree(root).predict(generate.line(4)).astype(int).tolist()
        yield on_line(root, [1] * 4), on_line(root, useful)


def data_cases(rng: Generator) -> Iterator[Validation]:
    X, y = datasets.load("heart")
    tree = random_tree(rng, X[::2], y, 6)
    tree.root.prediction = ABSENT
    yield Validation(tree.write(), X[1::2], y[1::2], is_mixed=True)
