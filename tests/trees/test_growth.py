"""The growth verifier accepts exactly the trees that exact arithmetic says greedy growth can make."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from treegrade.trees.growth import Growth
from treegrade.trees.sample import Classes, Targets
from treegrade.trees.tree import Node, Tree, read_tree

# A point is (x, label, weight). A tree is (prediction,) or (prediction, feature, cut, left, right).
CUTS = list(product(range(2), (0.5, 1.5)))


def sides(points, feature, cut):
    return [p for p in points if p[0][feature] <= cut], [p for p in points if p[0][feature] > cut]


def tally(points):
    return Counter(label for _, label, weight in points for _ in range(weight))


def best_labels(kind, points):
    counts = tally(points)
    if kind is Targets:
        return [Fraction(sum(counts.elements()), counts.total())]
    return [label for label in counts if counts[label] == max(counts.values())]


def cost(kind, parts):
    """Entropies are compared by 2 to their power, which is a fraction."""
    if kind is Targets:
        return sum(
            (label - best_labels(kind, part)[0]) ** 2 for part in parts for label in tally(part).elements()
        )
    return math.prod(Fraction(each.total(), n) ** n for each in map(tally, parts) for n in each.values())


def legal(kind, points, depth):
    labels = best_labels(kind, points)
    costs = {cut: cost(kind, parts) for cut in CUTS if all(parts := sides(points, *cut))}
    if not depth or not costs or len(tally(points)) == 1:
        return {(label,) for label in labels}
    return {
        (label, *cut, *children)
        for cut in costs
        if costs[cut] == min(costs.values())
        for children in product(*(legal(kind, side, depth - 1) for side in sides(points, *cut)))
        for label in labels
    }


def every_tree(kind, points):
    """Each way of parting the points, to any depth, with right predictions."""
    below = [
        (*cut, *children)
        for cut in CUTS
        if all(parts := sides(points, *cut))
        for children in product(*(every_tree(kind, side) for side in parts))
    ]
    return [(label, *rest) for label in best_labels(kind, points) for rest in [(), *below]]


def altered(tree):
    """With one node's prediction changed, or one node put under a cut that no point lies beyond."""
    yield from ((label, *tree[1:]) for label in range(4))
    yield (tree[0], 0, 9, tree, tree[:1])
    for place in range(3, len(tree)):
        yield from ((*tree[:place], child, *tree[place + 1 :]) for child in altered(tree[place]))


def node(tree):
    return Node(float(tree[0]), *tree[1:3], children=tuple(map(node, tree[3:])))


@pytest.mark.parametrize("kind", [Classes, Targets])
@pytest.mark.parametrize("maxdepth", [0, 1, 2, math.inf])
def test_it_accepts_every_legal_tree_and_no_other(kind, maxdepth):
    for seed in range(20):
        rng, n = np.random.default_rng(seed), 1 + seed % 5
        X, y, weights = rng.integers(3, size=(n, 2)), rng.integers(1, 4, n), rng.integers(1, 2 + seed % 3, n)
        points = list(zip(X.tolist(), y.tolist(), weights.tolist(), strict=True))
        right, sample = legal(kind, points, maxdepth), kind.of(X, y)
        candidates = {*every_tree(kind, points), *(other for tree in right for other in altered(tree))}
        accepted = {
            tree
            for tree in candidates
            if not any(Growth(read_tree(Tree(node(tree)).write(), 2), sample, maxdepth, weights).faults())
        }
        assert accepted == right < candidates, seed
