"""Smaller versions of rows, labels and tree matrices, with the greatest reduction first.

Litter is whatever a matrix holds in the cells that its tree does not use.
"""

from collections.abc import Iterator

import numpy as np

from .tree import Node, Tree, read_tree
from .values import Array

MAX_PARTS = 32  # Finer cuts of a long list would use up the calls that shrinking may make.


def fewer(n: int) -> Iterator[Array]:
    """The indices that are left of n without a half, then without a quarter, and so on."""
    parts = 1
    while parts < min(n, MAX_PARTS):
        parts = min(2 * parts, n)
        for dropped in reversed(np.array_split(np.arange(n), parts)):
            yield np.delete(np.arange(n), dropped)


def ranks(values: Array, first: int = 0) -> Array:
    """Consecutive whole numbers, in the same order and with the same ties."""
    return np.asarray(np.searchsorted(np.unique(values), values) + first, values.dtype)


def tidied(T: Array, features: int) -> Array:
    """The same tree, breadth first and without litter."""
    return read_tree(T, features).write()


def cleaned(T: Array, features: int) -> Array:
    """The same tree in the same columns, with zeros in place of litter."""
    tree = read_tree(T, features)
    return tree.write([node.column for node in tree.nodes], T.shape[1])


def widened(T: Array) -> Array:
    """With one more unused column. If this fixes a fault, the shape caused it, not litter or order."""
    return np.pad(T, [(0, 0), (0, 1)])


def smaller_trees(T: Array, features: int) -> Iterator[Array]:
    """Without litter, then with a subtree replaced by one of its children or by a leaf."""
    is_tidy = np.array_equal(T, tidied(T, features))
    if not is_tidy:
        yield tidied(T, features)
        if not np.array_equal(T, cleaned(T, features)):
            yield cleaned(T, features)
    for index in [node.index for node in read_tree(T, features).inner]:
        for side in (0, 1, None):
            tree = read_tree(T, features)
            node = tree.nodes[index]
            replacement = Node(node.prediction) if side is None else node.children[side]
            node.prediction, node.feature, node.cut = (
                replacement.prediction,
                replacement.feature,
                replacement.cut,
            )
            node.children = replacement.children
            yield Tree(tree.root).write() if is_tidy else _in_place(Tree(tree.root), T)
    if not is_tidy:
        yield from _narrower(T, features)


def _in_place(tree: Tree, T: Array) -> Array:
    """Writes a tree over T, whose order and litter may be what matters."""
    matrix, columns = T.copy(), [node.column for node in tree.nodes]
    written = tree.write(columns, T.shape[1])
    for node in tree.nodes:
        rows = slice(None) if node.children else [0, 3, 4, 5]
        matrix[rows, node.column] = written[rows, node.column]
    return matrix


def _narrower(T: Array, features: int) -> Iterator[Array]:
    used = [node.column for node in read_tree(T, features).nodes]
    spare = np.setdiff1d(np.arange(T.shape[1]), used)
    for kept in [*fewer(len(spare)), np.arange(0)] if len(spare) else []:
        columns = sorted([*used, *spare[kept].tolist()])
        tree = read_tree(T, features)
        for node in tree.nodes:
            node.column = columns.index(node.column)
        yield _in_place(tree, T[:, columns])


def without_unused_features(matrices: list[Array], X: Array) -> Iterator[tuple[list[Array], Array]]:
    trees = [read_tree(T, X.shape[1]) for T in matrices]
    used = sorted({node.feature for tree in trees for node in tree.inner}) or [0]
    if len(used) < X.shape[1]:
        for node in (node for tree in trees for node in tree.inner):
            node.feature = used.index(node.feature)
        yield [_in_place(tree, T) for tree, T in zip(trees, matrices, strict=True)], X[:, used]
