"""The boosting verifier, against an AdaBoost that tries every tie in exact arithmetic."""

import math
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest

from treegrade.trees.boosting import Boosting
from treegrade.trees.sample import Classes
from treegrade.trees.tree import Node, Tree, read_tree

ROUNDS = 3


def totals(points):
    return {label: sum(w for _, y, w in points if y == label) for _, label, _ in points}


def heaviest(points):
    weights = totals(points)
    return [label for label in weights if weights[label] == max(weights.values())]


def entropy(points):
    weights = totals(points).values()
    return sum(w * math.log2(sum(weights) / w) for w in weights)


def stumps(points):
    """Every (entropy, stump) whose three nodes predict a heaviest label."""
    for feature in range(len(points[0][0])):
        for low, high in pairwise(sorted({x[feature] for x, _, _ in points})):
            left = [point for point in points if point[0][feature] <= low]
            right = [point for point in points if point[0][feature] > low]
            for labels in product(*map(heaviest, (points, left, right))):
                yield entropy(left) + entropy(right), (feature, (low + high) / 2, *labels)


def as_tree(stump):
    feature, cut, root, left, right = stump
    return read_tree(Tree(Node(root, feature, cut, (Node(left), Node(right)))).write(), feature + 1)


def runs(points, k, model=()):
    """Yields ("legal", model), and ("worse", model) or ("short", model) for one that goes wrong last."""
    if len(model) == ROUNDS:
        yield "legal", model
        return
    options = list(stumps(points))
    lowest, may_stop = min(cost for cost, _ in options), False
    for cost, stump in options:
        if cost > lowest + 1e-12:
            if cost > lowest + 0.01:  # Well past the slack that is left for smoothed errors.
                yield "worse", (*model, (1.0, stump))
            continue
        feature, cut, _, left, right = stump
        missed = [(left if x[feature] <= cut else right) != y for x, y, _ in points]
        error = sum(w for (_, _, w), miss in zip(points, missed, strict=True) if miss)
        if error == 0:
            yield "legal", (*model, (1.0, stump))
        elif error == 1 - Fraction(1, k):
            may_stop = True
        else:
            gain = (1 - error) / error * (k - 1)
            total = 1 - error + error * gain
            after = [(x, y, w * gain**miss / total) for (x, y, w), miss in zip(points, missed, strict=True)]
            yield from runs(after, k, (*model, (math.log(gain) / (2 if k == 2 else 1), stump)))
    yield "legal" if may_stop else "short", model


@pytest.fixture(params=range(40))
def problem(request):
    """The verifier on a tiny input with many ties, and the models of each kind."""
    rng, k = np.random.default_rng(request.param), 2 + request.param % 2
    n = int(rng.integers(k + 2, 8))
    X, y = rng.integers(3, size=(n, 2)).astype(float), rng.permutation(np.arange(n) % k)
    X[:2, 0] = 0, 1  # So that there is a cut.
    models = {"legal": [], "worse": [], "short": []}
    for kind, model in runs(
        [(x, label, Fraction(1, n)) for x, label in zip(X.tolist(), y.tolist(), strict=True)], k
    ):
        models[kind].append(model)

    def faults(model):
        trees = [(alpha, as_tree(stump)) for alpha, stump in model]
        return list(Boosting(Classes(X, y), 1).faults(trees, ROUNDS))

    return faults, models


def test_every_legal_model_is_accepted_on_any_scale(problem):
    faults, models = problem
    assert models["legal"]
    for model, scale in product(models["legal"], (1, 2)):
        assert not faults([(scale * alpha, stump) for alpha, stump in model])


def test_a_changed_alpha_is_refused(problem):
    faults, models = problem
    for model in models["legal"]:
        for t, (alpha, stump) in enumerate(model):
            # An alpha alone may have any scale, and so may that of a tree with no error.
            is_tied_down = alpha != 1 and sum(other != 1 for other, _ in model) > 1
            for factor in (-1, 0, 1.05) if is_tied_down else (-1, 0):
                found = faults([*model[:t], (factor * alpha, stump), *model[t + 1 :]])
                assert {fault.rule for fault in found} & {"alphas", "perfect"}


def test_a_worse_tree_is_refused_in_its_round(problem):
    faults, models = problem
    for model in models["worse"]:
        first = faults(model)[0]
        assert (first.rule, first.params["tree"]) == ("reweighting" if model[1:] else "first", len(model))


def test_stopping_without_cause_is_refused(problem):
    faults, models = problem
    for model in models["short"]:
        assert [fault.code for fault in faults(model)] == ["stopped-early"]
