"""The 6 x q tree matrix, read into nodes and written back."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..engine.checks import Wrong
from ..engine.feedback.display import show
from ..engine.results import Fault
from .values import Array, as_number, as_numbers, misshapen

TRIMMED = "treegrade.trees.trim:trimmed"  # The `via` of every call that returns trees.
MAX_NODES = 5000


@dataclass(eq=False, slots=True)
class Node:
    prediction: float
    feature: int = 0
    cut: float = 0.0
    children: tuple[Node, ...] = ()
    column: int = 0
    parent_entry: float = 0  # What row 5 holds, right or wrong.
    depth: int = 0
    index: int = 0  # Its place in `Tree.nodes`.

    @property
    def test(self) -> str:
        return f"x[{self.feature}] <= {self.cut:g}"

    def fault(self, code: str, message: str, *fields: Any, **params: Any) -> Fault:
        """A fault at this node, whose column is the parameter `node`. `fields` are rule, got and expected."""
        return Fault(message, *fields, code=code, params={"node": self.column, **params})


class Tree:
    def __init__(self, root: Node) -> None:
        self.root, self.nodes = root, [root]  # Breadth first, so a parent comes before its children.
        for index, node in enumerate(self.nodes):
            node.index = index
            for child in node.children:
                child.depth = node.depth + 1
                self.nodes.append(child)
        self.inner = [node for node in self.nodes if node.children]
        self.leaves = [node for node in self.nodes if not node.children]

    def reach(self, X: Array) -> Array:
        """Which points pass through which node, as a nodes x points table."""
        table = np.ones((len(self.nodes), len(X)), bool)
        for node in self.inner:
            here, (left, right) = table[node.index], node.children
            np.logical_and(here, X[:, node.feature] <= node.cut, out=table[left.index])
            np.logical_xor(here, table[left.index], out=table[right.index])
        return table

    def arrivals(self, reach: Array) -> Array:
        """For each point of that table, the place in `leaves` of the leaf in which it ends."""
        return np.asarray(reach[[leaf.index for leaf in self.leaves]].argmax(0))

    def predict(self, X: Array, reach: Array | None = None) -> Array:
        arrivals = self.arrivals(self.reach(X) if reach is None else reach)
        return np.asarray(np.array([leaf.prediction for leaf in self.leaves])[arrivals])

    @cached_property
    def shape(self) -> Hashable:
        """Equal for two trees that differ only in which columns hold their nodes."""
        nodes = tuple((node.prediction, node.feature, node.cut, len(node.children)) for node in self.nodes)
        return nodes, any(self.wrong_parents())

    def wrong_parents(self) -> Iterator[Fault]:
        return (fault for _, fault in self.parent_findings())

    def parent_findings(self) -> Iterator[tuple[Node, Fault]]:
        pairs = [(0, self.root), *((node.column, child) for node in self.inner for child in node.children)]
        for parent, child in pairs:
            if child.parent_entry != parent:
                code = "wrong-parent" if child.column else "root-has-parent"
                wanted = "the column of its parent" if child.column else "0, as it has no parent"
                message = f"Row {{row:index}} of column {{node:index}} must hold {wanted}."
                got = f"{child.parent_entry:g}"
                yield child, child.fault(code, message, "links", got, str(parent), row=5, parent=parent)
                return

    def write(self, columns: Sequence[int] | None = None, width: int = 0) -> Array:
        """The matrix that has node i in `columns[i]`."""
        for node, column in zip(self.nodes, columns or range(len(self.nodes)), strict=True):
            node.column = column
        matrix = np.zeros((6, max(width, len(self.nodes))))
        for node in self.nodes:
            matrix[0, node.column] = node.prediction
            if node.children:
                links = [child.column for child in node.children]
                matrix[1:5, node.column] = node.feature, node.cut, *links
                matrix[5, links] = node.column
        return matrix


def read_tree(value: Any, features: int) -> Tree:
    """Raises Wrong unless what can be reached from column 0 is a tree over that many features."""
    table = _columns(value)

    def reject(node: Node, code: str, problem: str, **numbers: float) -> Wrong:
        if not all(map(math.isfinite, numbers.values())):  # JSON could not hold it.
            return reject(node, "not-finite", "has a link or a feature that is not a finite number")
        message = f"The result is not a tree: column {{node:index}} {problem}."
        return Wrong(node.fault(code, message, None, show(value), **numbers))

    nodes, seen = [Node(0)], {0}
    for node in nodes:
        node.prediction, feature, cut, left, right, node.parent_entry = table[node.column]
        if left == right == 0:
            continue
        for link in (left, right):
            if link == 0:
                raise reject(node, "one-child", "has one child link, but a node has two children or none")
            if link not in table:
                raise reject(
                    node, "no-such-column", "links to column {link:index}, which does not exist", link=link
                )
            if link in seen:
                problem = "links to column {link:index}, which is already in the tree"
                raise reject(node, "column-reused", problem, link=link)
            seen.add(int(link))
        if feature not in range(features):
            problem = "cuts on feature {feature:index}, but they run from {first:index} to {last:index}"
            raise reject(node, "no-such-feature", problem, feature=feature, first=0, last=features - 1)
        if len(nodes) > MAX_NODES:
            raise reject(nodes[0], "too-many-nodes", "leads to more than {limit} nodes", limit=MAX_NODES)
        node.feature, node.cut = int(feature), cut
        node.children = Node(0, column=int(left)), Node(0, column=int(right))
        nodes += node.children
    return Tree(nodes[0])


def read_trees(values: Sequence[Any], features: int) -> list[Tree]:
    """Equal matrices give the same Tree. An ensemble on a few rows holds few different ones."""
    keys = [
        (each.shape, each.dtype, each.tobytes()) if isinstance(each, np.ndarray) else id(each)
        for each in values
    ]
    trees = {key: read_tree(value, features) for key, value in dict(zip(keys, values, strict=True)).items()}
    return [trees[key] for key in keys]


def _columns(value: Any) -> dict[float, list[float]]:
    cells, columns = (value.get("matrix"), value.get("columns")) if isinstance(value, dict) else (value, None)
    matrix = as_numbers(cells)
    if matrix is None and isinstance(cells, np.ndarray):
        cells = cells.tolist()
    if matrix is None and isinstance(cells, list | tuple) and all(isinstance(row, list) for row in cells):
        matrix = as_numbers([list(map(_number_or_nan, row)) for row in cells])  # Unused cells hold anything.
    if matrix is None or matrix.ndim != 2 or len(matrix) != 6 or not matrix.size:
        raise misshapen(value, "a tree: a matrix of numbers with 6 rows and a column per node")
    if columns is None:
        return dict(enumerate(matrix.T.tolist()))
    numbers = as_numbers(columns)
    if numbers is None or numbers.shape != matrix.shape[1:] or numbers[0] or not (abs(numbers) < 2**53).all():
        raise misshapen(value, "a tree")
    return dict(zip(numbers.astype(int).tolist(), matrix.T.tolist(), strict=True))


def _number_or_nan(cell: Any) -> float:
    number = as_number(cell)
    return math.nan if number is None else number
