"""The pruning verifier accepts exactly the trees that reduced-error pruning can end in."""

from itertools import product

import numpy as np
import pytest

from treegrade.trees.generate import points, random_tree, shuffled
from treegrade.trees.pruning import pruning_findings
from treegrade.trees.tree import Node, Tree, read_tree

# A tree is (prediction,) or (prediction, feature, cut, left, right).


def nested(node):
    split = (node.feature, node.cut, *map(nested, node.children)) if node.children else ()
    return node.prediction, *split


def node(tree):
    return Node(*tree[:3], children=tuple(map(node, tree[3:])))


def predict(tree, x):
    return predict(tree[3 if x[tree[1]] <= tree[2] else 4], x) if tree[1:] else tree[0]


def every_pruning(tree):
    below = product(*map(every_pruning, tree[3:])) if tree[1:] else ()
    return [tree[:1], *((*tree[:3], *children) for children in below)]


def rewritten(tree, change):
    """Each tree that comes of changing one node."""
    yield from change(tree)
    for place in range(3, len(tree)):
        yield from ((*tree[:place], child, *tree[place + 1 :]) for child in rewritten(tree[place], change))


def collapse_subtree(at):
    return [at[:1]] if at[1:] else []


def collapse_two_leaves(at):
    return [at[:1]] if [len(child) for child in at[3:]] == [1, 1] else []


def finished_prunings(tree, X, y):
    """Subtrees may be collapsed in any order if errors do not rise, until no pair of leaves can be."""
    errors = {
        each: sum(predict(each, x) != label for x, label in zip(X, y, strict=True))
        for each in every_pruning(tree)
    }

    def steps(start, collapse):
        return [step for step in rewritten(start, collapse) if errors[step] <= errors[start]]

    reached = [tree]
    for each in reached:
        reached += [step for step in steps(each, collapse_subtree) if step not in reached]
    return {each for each in reached if not steps(each, collapse_two_leaves)}


def is_accepted(rng, before, after, X, y):
    trees = (read_tree(shuffled(rng, Tree(node(each))), 2) for each in (before, after))
    return not any(pruning_findings(*trees, X, y))


def case(seed):
    rng = np.random.default_rng(seed)
    X = points(rng, 10, 2)
    tree = random_tree(rng, X, np.array([1, 2, 3]), 3, on_points=seed % 2)
    X = X[rng.integers(10, size=12)]
    y = np.where(rng.random(12) < 0.5, tree.predict(X), rng.integers(1, 4, 12))
    return rng, nested(tree.root), X, y


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_it_accepts_every_finished_pruning_and_no_other(first):
    for seed in range(first, first + 50):
        rng, tree, X, y = case(seed)
        accepted = {each for each in every_pruning(tree) if is_accepted(rng, tree, each, X, y)}
        assert accepted == finished_prunings(tree, X, y), seed


def test_it_refuses_any_change_to_what_remains():
    def changes(at):
        yield at[0] + 1, *at[1:]
        if at[1:]:
            yield at[0], 1 - at[1], *at[2:]
            yield *at[:2], at[2] + 0.01, *at[3:]

    for seed in range(30):
        rng, tree, X, y = case(seed)
        for pruned in finished_prunings(tree, X, y):
            assert not any(is_accepted(rng, tree, each, X, y) for each in rewritten(pruned, changes)), seed
