"""Trees to predict with, each on the inputs of the distribution."""

from collections.abc import Iterator

from numpy.random import Generator

from ....trees.generate import heap_columns, preorder_columns, shuffled, split
from ....trees.tree import Node, Tree
from ....trees.values import Array
from ..distribution import distribution

Query = tuple[Array, Array]  # T and X.
STUMP = split(0, 0.5, 1, 0, 1)
UNEVEN = Node(0, 2, 0.5, (Node(1, 0, 0.5, (Node(1), split(1, 0.5, 0, 1, 1))), split(0, 0.5, 0, 1, 0)))


def random_tree(rng: Generator, features: list[int], depth: int) -> Node:
    """Sibling leaves differ, so that every split matters."""
    feature, *others = rng.permutation(features).tolist()
    label = int(rng.integers(2))
    if depth == 1:
        return split(label, 0.5, label, 1 - label, feature)
    deep, shallow = random_tree(rng, others, depth - 1), random_tree(rng, others, (depth + 1) // 2)
    return Node(label, feature, 0.5, (deep, shallow) if rng.integers(2) else (shallow, deep))


def usual_layouts(tree: Tree) -> Iterator[Array]:
    """The matrices in the orders that code may take for granted: by level, depth first, and as a heap."""
    heap = heap_columns(tree)
    yield tree.write()
    yield tree.write(preorder_columns(tree))
    yield tree.write(heap, max(heap) + 1)


def plain_cases(rng: Generator) -> Iterator[Query]:
    yield from ((Tree(root).write(), distribution(3).X) for root in (STUMP, UNEVEN))
    for k in (2, 3, 4):
        yield Tree(random_tree(rng, list(range(k)), k)).write(), distribution(k).X


def shuffled_cases(rng: Generator) -> Iterator[Query]:
    yield Tree(UNEVEN).write([0, 7, 2, 8, 1, 6, 3, 5, 4]), distribution(3).X
    for k in (3, 4, 10):
        yield shuffled(rng, Tree(random_tree(rng, list(range(k)), k))), distribution(k).X


def small_cases(rng: Generator) -> Iterator[Query]:
    yield Tree(Node(1)).write(), distribution(2).X
    yield Tree(Node(0)).write(), distribution(2).X
    yield Tree(STUMP).write(), distribution(2).X[2:3]
