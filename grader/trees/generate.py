"""Small random inputs that are easy to read, and on which rounding cannot change a verdict."""

import numpy as np
from numpy.random import Generator

from .tree import Node, Tree
from .values import Array

PAIRS = ((-1, 1), (0, 1), (1, 2), (1, 3), (-7, -2), (999, 1000))
LABEL_SETS = (*PAIRS, (1, 2, 3), (-5, 0, 8), (0, 1, 2, 3), (10, 20, 30, 40, 50))
# Cutting these after 5 or after 6 gives losses 3e-5 apart in 22. That is more than rounding, but a search
# that ignores small improvements misses it.
NEAR_TIE = np.repeat([0, 17.875, 35.5], [5, 1, 6])


def points(rng: Generator, n: int, d: int) -> Array:
    """Different rows of halves, some negative. With several features, values repeat within a column."""
    levels = 2 * n if d == 1 else max(4, n // 2)
    cells = rng.choice(levels**d, n, replace=False)
    return np.asarray((np.column_stack(np.unravel_index(cells, (levels,) * d)) - levels // 3) / 2)


def line(n: int) -> Array:
    return np.arange(n, dtype=float)[:, None]


def labels(rng: Generator, n: int, choices: tuple[int, ...]) -> Array:
    """All of the choices occur, as far as n allows."""
    return rng.permutation(np.concatenate([choices, rng.choice(choices, n)])[:n])


def eighths(rng: Generator, n: int) -> Array:
    return np.asarray(rng.integers(-40, 80, n) / 8)


def random_tree(rng: Generator, X: Array, choices: Array, depth: int, on_points: bool = False) -> Tree:
    """Cuts at random, so that a point of X reaches each leaf. Cuts lie between values, or `on_points`."""

    def grow(rows: Array, depth: int) -> Node:
        node = Node(float(choices[rng.integers(len(choices))]))
        varying = np.flatnonzero(np.ptp(rows, axis=0))
        if depth and varying.size:
            node.feature = int(varying[rng.integers(len(varying))])
            values = sorted(set(rows[:, node.feature].tolist()))
            low = int(rng.integers(len(values) - 1))
            node.cut = values[low] + (0 if on_points else min(values[low + 1] - values[low], 0.5) / 2)
            left = rows[:, node.feature] <= node.cut
            node.children = grow(rows[left], depth - 1), grow(rows[~left], depth - 1)
        return node

    return Tree(grow(X, depth))


def split(prediction: float, cut: float, left: Node | float, right: Node | float, feature: int = 0) -> Node:
    """An inner node, written by hand. A number stands for a leaf."""
    children = tuple(child if isinstance(child, Node) else Node(child) for child in (left, right))
    return Node(prediction, feature, cut, children)


def chain(predictions: list[float]) -> Tree:
    """The deepest tree on `line`: point i ends in a leaf that predicts `predictions[i]`."""
    node = Node(predictions[-1])
    for index in reversed(range(len(predictions) - 1)):
        node = split(predictions[index], index + 0.5, predictions[index], node)
    return Tree(node)


def shuffled(rng: Generator, tree: Tree, spare: int = 0) -> Array:
    """The tree's matrix with its nodes in any order, so children may come before their parents."""
    width = len(tree.nodes) + spare
    columns = 1 + rng.permutation(width - 1)[: len(tree.nodes) - 1]
    return tree.write([0, *columns.tolist()], width)


def strewn(tree: Tree, columns: list[int], litter: float) -> Array:
    """With its nodes in these columns, and `litter` in the others and in the cells that no leaf uses."""
    matrix = tree.write(columns, max(columns) + 1)
    matrix[:, np.setdiff1d(np.arange(matrix.shape[1]), columns)] = litter
    matrix[1:3, [leaf.column for leaf in tree.leaves]] = litter
    return matrix


def littered(rng: Generator, tree: Tree, litter: float) -> Array:
    """As `shuffled`, with the value `litter` in spare columns and in the cells that a leaf does not use."""
    matrix = shuffled(rng, tree, spare=3)
    spare = np.setdiff1d(np.arange(matrix.shape[1]), [node.column for node in tree.nodes])
    matrix[:, spare] = litter
    matrix[1:3, [leaf.column for leaf in tree.leaves]] = litter
    if tree.inner:  # Pruning in place leaves columns that still look like nodes.
        matrix[:, spare[0]] = matrix[:, tree.inner[-1].column]
    return matrix


def preorder_columns(tree: Tree) -> list[int]:
    """The column of each of `tree.nodes`, when they are written depth first."""
    visited, stack = [], [tree.root]
    while stack:
        visited.append(node := stack.pop())
        stack += node.children[::-1]
    return list(map(visited.index, tree.nodes))


def heap_columns(tree: Tree) -> list[int]:
    """The column of each of `tree.nodes`, when the children of column i are in 2i + 1 and 2i + 2."""
    columns = [0]
    for node in tree.inner:  # Breadth first, as `columns` is.
        columns += [2 * columns[node.index] + 1, 2 * columns[node.index] + 2]
    return columns
