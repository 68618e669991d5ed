"""Whether the trees of a forest were grown on bootstrap samples.

When each row has a label of its own, a full tree has one leaf per row drawn, so it shows its sample.
Each test gives the chance that fair draws would look this unusual.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np

from ..engine.results import Fault
from .figures import drawn
from .tree import Tree
from .values import Array

# If repeated draws counted once, every split would halve its leaves. With `MANY_ROWS` rows or more, the
# chance that a right tree looks like that is below this, however it breaks ties.
ALL_HALVED_CHANCE = 0.3
MANY_ROWS = 30


def stray_leaves(trees: list[Tree], X: Array, y: Array) -> Iterator[Fault]:
    """Whatever the sample was, each node's label comes from a row that reaches it."""
    for tree in dict.fromkeys(trees):
        number = trees.index(tree) + 1
        predictions = np.array([node.prediction for node in tree.nodes])
        is_backed = (tree.reach(X) & (predictions[:, None] == y)).any(1)
        if not is_backed.all():
            node = tree.nodes[is_backed.argmin()]
            yield Fault(
                "In tree {tree}, {node:node} predicts {label}, a label that no {point} there has.",
                "trees",
                figures=drawn(tree, f"Your tree {number}", node),
                code="stray-label",
                # The label is text, as JSON cannot hold NaN.
                params={"tree": number, "node": node.column, "label": f"{node.prediction:g}"},
            )
        yield from (replace(fault, rule="trees") for fault in tree.wrong_parents())


def misfits(trees: list[Tree], X: Array, y: Array, depth: int = 1) -> Iterator[Fault]:
    """For data that a tree of that depth fits, with so many copies of each point that any sample has it."""
    for number, tree in enumerate(trees, 1):
        reach = tree.reach(X)
        for leaf in tree.leaves:
            if (y[reach[leaf.index]] != leaf.prediction).any():
                reason = (
                    "One cut separates them."
                    if depth == 1
                    else "Fitting them takes a depth of {depth:depth}."
                )
                yield Fault(
                    "Tree {tree} misclassifies points that any fair sample holds. " + reason,
                    figures=drawn(tree, f"Your tree {number}", leaf),
                    code="separable-points-missed" if depth == 1 else "tree-too-shallow",
                    params={"tree": number, "depth": depth},
                )
                return


def bags_of(trees: Sequence[Tree]) -> list[frozenset[float]]:
    return [frozenset(leaf.prediction for leaf in tree.leaves) for tree in trees]


def sampling_tests(trees: Sequence[Tree], labels: Sequence[float]) -> Iterator[tuple[float, Fault]]:
    """Each test's p-value, with the fault to report if it is too small."""
    n, nt = len(labels), len(trees)
    bags = bags_of(trees)
    sizes, inclusion = _bag_sizes(n), 1 - (1 - 1 / n) ** n

    def fault(
        code: str, message: str, rule: str, expected: str | None, *unless: str, **params: float
    ) -> Fault:
        return Fault(
            message, rule, None, expected, unless=unless, code=code, params={"n": n, "nt": nt} | params
        )

    # One sample for all the trees explains whatever else is odd about it, unless it is all the rows.
    if n >= MANY_ROWS and min(map(len, bags)) < n:
        repeats = nt - len(set(bags))
        likeliest_bag = max(sizes[size] / math.comb(n, size) for size in range(1, n + 1))
        message = "{count} of the {nt} trees have the same {points} as an earlier one."
        chance = _binomial(nt, nt * likeliest_bag)[repeats:].sum()
        yield chance, fault("samples-repeated", message, "fresh", None, count=repeats)

    total = sum(map(len, bags))
    message = "Going by their leaves, the trees saw {mean:.2f} different {points} of the {n} on average."
    about = f"about {n * inclusion:.2f}, as {n} draws with replacement give"
    yield (
        _two_sided(_total_size(n, nt), total),
        fault("mean-sample-size", message, "draws", about, "fresh", mean=total / nt),
    )

    # The average can be right though the sizes are not, as when the number of draws varies.
    message = "Going by their leaves, {count} of the {nt} trees saw {size} different {points} of the {n}."
    for size in (int(sizes.argmax()), n):
        found, about = sum(len(bag) == size for bag in bags), f"about {nt * sizes[size]:.0f}"
        chance = 10 * _two_sided(_binomial(nt, sizes[size]), found)
        yield chance, fault("sample-sizes", message, "draws", about, "fresh", count=found, size=size)

    counts = Counter(label for bag in bags for label in bag)
    message = "{Point} {row:index} is in {count} of the {nt} samples."
    about = f"about {nt * inclusion:.0f}"
    for row, label in enumerate(labels):
        chance = n * _two_sided(_binomial(nt, inclusion), counts[label])
        yield chance, fault("row-frequency", message, "draws", about, "fresh", row=row, count=counts[label])

    if n >= MANY_ROWS:
        message = "The trees split as if a {point} drawn twice counted once."
        chance = _binomial(nt, ALL_HALVED_CHANCE)[sum(map(is_halved, trees)) :].sum()
        yield chance, fault("repeats-ignored", message, "repeats", None, "draws", "fresh")


def leaves_for(trees: Sequence[Tree], labels: Collection[float]) -> int:
    """How many of these labels each tree predicts somewhere, in total."""
    return sum(len(bag.intersection(labels)) for bag in bags_of(trees))


def chance_of_so_few(found: int, rows: int, n: int, trees: int) -> float:
    """That fair samples of n rows hold some given `rows` of them no more often than this, in total."""
    return float(_sum_of(_bag_sizes(n, rows), trees)[: found + 1].sum())


def fits_some_draws(tree: Tree, n: int) -> bool:
    """Whether any n draws of its leaves' rows would grow this tree. They lie on a line, and n is small.

    With a label per row, the split of lowest entropy is the one that parts the draws most evenly.
    """
    below = {leaf: [leaf.prediction] for leaf in tree.leaves}
    for node in reversed(tree.inner):
        below[node] = [label for child in node.children for label in below[child]]
    labels = below[tree.root]
    counts = _draw_counts(n, len(labels))
    for node in tree.inner:
        if node.prediction not in below[node]:
            return False
        first = labels.index(below[node][0])
        here = counts[:, first : first + len(below[node])]
        gaps = abs(2 * here.cumsum(1) - here.sum(1, keepdims=True))
        is_even = gaps[:, len(below[node.children[0]]) - 1] == gaps.min(1)
        counts = counts[is_even & (here[:, below[node].index(node.prediction)] == here.max(1))]
    return bool(len(counts))


@cache
def _draw_counts(n: int, rows: int) -> Array:
    """Every way to share n draws among that many rows, with at least one each."""
    ways = [np.diff([0, *bars, n]) for bars in combinations(range(1, n), rows - 1)]
    return np.array(ways, int).reshape(-1, rows)


def is_halved(tree: Tree) -> bool:
    leaves = [1] * len(tree.nodes)
    for node in reversed(tree.inner):
        left, right = (leaves[child.index] for child in node.children)
        if abs(left - right) > 1:
            return False
        leaves[node.index] = left + right
    return True


def _two_sided(distribution: Array, value: int) -> float:
    return 2 * float(min(distribution[: value + 1].sum(), distribution[value:].sum()))


@cache
def _bag_sizes(n: int, rows: int | None = None) -> Array:
    """The distribution of the number of different rows among n draws, if only `rows` of the n count."""
    rows = rows or n
    chances, unseen = np.eye(1, rows + 1)[0], np.arange(rows, -1, -1) / n
    for _ in range(n):
        chances = chances * (1 - unseen) + np.roll(chances * unseen, 1)
    return np.asarray(chances)


@cache
def _total_size(n: int, trees: int) -> Array:
    return _sum_of(_bag_sizes(n), trees)


@cache
def _binomial(trials: int, chance: float) -> Array:
    return _sum_of(np.array([1 - chance, chance]), trials)


def _sum_of(distribution: Array, copies: int) -> Array:
    total = np.ones(1)
    for _ in range(copies):
        total = np.convolve(total, distribution)
    return total
