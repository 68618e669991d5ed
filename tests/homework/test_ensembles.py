"""Bagging, forests, boosting and pruning, on plain learners with one choice changed at a time."""

import math
import random
from collections import Counter
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest
from plain_learner import HEADING, PlainTree, lost, marker

from treegrade.api import Rules, adaboost, bagging, forest, gradient_boosting, pruning

pytestmark = pytest.mark.slow

VOTING, AVERAGING = Rules("gini", labels=(0, 1, 2)), Rules("squared error")
STUMPS, CATEGORIES = Rules("misclassification", labels=(-1, 1)), Rules(features="categorical")


class Bagged:
    def __init__(
        self,
        rules,
        X,
        y,
        trees,
        features=None,
        per="tree",
        share=1,
        again=True,
        fresh=(),
        vote=None,
        **settings,
    ):
        n, d, self.trees, self.rules, self.vote = *X.shape, [], rules, vote
        rows = columns = None
        for _ in range(trees):
            if rows is None or "rows" not in fresh:
                rows = np.random.choice(n, round(n * share), again)
            if columns is None or "columns" not in fresh:
                columns = random.sample(range(d), features or d)
            draw = partial(random.sample, range(d), features) if per == "node" else partial(list, columns)
            self.trees.append(PlainTree(rules, X[rows], y[rows], features=draw, **settings))

    def predict(self, X):
        vote = (
            np.mean if self.rules.task == "regression" else lambda votes: Counter(votes).most_common(1)[0][0]
        )
        return [
            (self.vote or vote)(votes)
            for votes in zip(*(tree.predict(X) for tree in self.trees), strict=True)
        ]


class Voted:
    def __init__(self, rules, X, y, trees, say=0.5, raise_by=1, lower_by=1, **settings):
        weights, self.rounds = np.ones(len(y)) / len(y), []
        for _ in range(trees):
            tree = PlainTree(rules, X, y, weights, **settings)
            missed = tree.predict(X) != y
            error = np.clip(weights @ missed, 1e-10, 1 - 1e-10)
            self.rounds.append((alpha := say * math.log((1 - error) / error), tree))
            weights = weights * np.exp(alpha * np.where(missed, raise_by, -lower_by))
            weights /= weights.sum()

    def predict(self, X):
        return np.sign(sum(alpha * np.array(tree.predict(X)) for alpha, tree in self.rounds))


class Summed:
    def __init__(self, rules, X, y, trees, rate, start=np.mean, extra=0, loss=np.subtract, **settings):
        self.start, self.rate, self.trees = start(y), rate, []
        for _ in range(trees + extra):
            self.trees.append(PlainTree(rules, X, loss(y, self.predict(X)), **settings))

    def predict(self, X):
        return sum(
            (self.rate * np.array(tree.predict(X)) for tree in self.trees), np.full(len(X), self.start)
        )


class Pruned(PlainTree):
    def __init__(self, rules, X, y, X_valid, y_valid, upwards=True, margin=0, twigs=False, unreached=None):
        super().__init__(rules, X, y)
        self.upwards, self.margin, self.twigs, self.unreached = upwards, margin, twigs, unreached
        self.root = self.pruned(self.root, list(zip(X_valid.tolist(), y_valid, strict=True)))

    def pruned(self, node, rows):
        answer, j, test, children = node
        if children and not rows and self.unreached:
            return self.unreached, None, None, {}
        below = {
            way: self.pruned(child, [row for row in rows if test(row[0][j]) == way])
            for way, child in children.items()
        }
        leaf, kept = (answer, None, None, {}), (answer, j, test, below)
        errors = [
            sum(self.walk(each, x) != y for x, y in rows) for each in (leaf, kept if self.upwards else node)
        ]
        may_go = not (self.twigs and any(child[3] for child in children.values()))
        return leaf if may_go and errors[0] + self.margin <= errors[1] else kept


def several(code, X, y, trees, max_depth):
    return code.work(X, y, trees, max_depth=max_depth)


def drawn(code, X, y, trees, max_features):
    return code.work(X, y, trees, features=max_features)


def shrunk(code, X, y, trees, rate, max_depth):
    return code.work(X, y, trees, rate, max_depth=max_depth)


def validated(code, X, y, X_valid, y_valid):
    return code.work(X, y, X_valid, y_valid)


def predict(code, model, X):
    return model.predict(X)


COURSES = {
    "bagging": (bagging, several, VOTING, {}, Bagged),
    "halves": (bagging, several, AVERAGING, {"share": 0.5, "replace": None}, partial(Bagged, share=0.5)),
    "forest": (forest, drawn, CATEGORIES, {"features_per": "node"}, partial(Bagged, per="node")),
    "subspaces": (forest, drawn, AVERAGING, {"features_per": "tree"}, Bagged),
    "adaboost": (adaboost, several, STUMPS, {}, Voted),
    "gradient": (gradient_boosting, shrunk, AVERAGING, {"start": "mean"}, Summed),
    "upwards": (pruning, validated, VOTING, {"order": "bottom-up", "on_tie": "prune"}, Pruned),
    "any order": (pruning, validated, CATEGORIES, {}, Pruned),
    "anyhow": (pruning, validated, CATEGORIES, {"order": "any"}, Pruned),
}
RIGHT = [
    *((course, {}) for course in COURSES),
    ("halves", {"again": False}),
    ("adaboost", {"say": 1, "lower_by": 0}),
    ("any order", {"upwards": False, "margin": 1}),
    ("anyhow", {"twigs": True, "margin": 1}),
]
WRONG = [
    ("bagging", {"again": False}, ["idea", "samples"], ["no-sampling", "whole-sample"]),
    ("bagging", {"share": 0.5}, ["samples"], ["sample-size"]),
    ("bagging", {"fresh": ["rows"]}, ["votes"], ["trees-act-as-one"]),
    ("bagging", {"vote": max}, ["votes"], ["trees-act-as-one"]),
    ("halves", {"vote": np.median}, ["votes"], ["trees-act-as-one"]),
    ("halves", {"vote": sum}, ["votes"], ["not-the-mean"]),
    ("forest", {"per": "tree"}, ["redraws"], ["features-per-tree"]),
    ("subspaces", {"per": "node"}, ["redraws"], ["features-per-node"]),
    ("subspaces", {"fresh": ["columns"]}, ["variety"], ["same-features"]),
    ("adaboost", {"say": 1}, ["weights"], ["update-doubled"]),
    ("adaboost", {"lower_by": 0}, ["weights"], ["update-halved"]),
    ("adaboost", {"raise_by": 3}, ["weights"], ["update-doubled"]),
    ("adaboost", {"raise_by": 5}, ["weights"], ["later-rounds"]),
    ("gradient", {"start": lambda y: 0.0}, ["first"], ["starts-from-zero"]),
    ("gradient", {"extra": 1}, ["rounds"], ["one-round-too-many"]),
    ("gradient", {"loss": lambda y, fitted: fitted - y}, ["residuals"], ["residual-sign"]),
    ("upwards", {"upwards": False}, ["order"], ["prunes-top-down"]),
    ("upwards", {"margin": 1}, ["ties"], ["tie-reversed"]),
    ("upwards", {"margin": -1}, ["pruning"], ["wrong-nodes-pruned"]),
    ("any order", {"twigs": True}, ["order"], ["one-pass"]),
]


@cache
def marker_of(course, seed):
    make, train, rules, options, _ = COURSES[course]
    return marker(make(*HEADING, train, predict, rules, **options), seed)


def marked(course, seed, **changes):
    *_, rules, _, learner = COURSES[course]
    return marker_of(course, seed)(work=partial(learner, replace(rules, zero_gain="split"), **changes))


@pytest.mark.parametrize(("course", "changes"), RIGHT)
def test_right_work_loses_nothing(course, changes, draw):
    assert lost(marked(course, draw, **changes)) == []


@pytest.mark.parametrize(("course", "changes", "checks", "diagnoses"), WRONG)
def test_a_mistake_costs_its_own_check_and_is_named(course, changes, checks, diagnoses, draw):
    result = marked(course, draw, **changes)
    assert (lost(result), result.diagnoses) == (checks, diagnoses)


@pytest.mark.parametrize("course", ["upwards", "anyhow"])
def test_not_pruning_earns_a_third_at_most(course, draw):
    result = marked(course, draw, margin=math.inf)
    assert result.share <= 1 / 3
    assert result.diagnoses == ["never-prunes"]


def test_a_node_that_no_validation_point_reaches_must_still_predict(draw):
    assert lost(marked("anyhow", draw, unreached="no label")) == ["pruning"]


def test_a_crash_on_a_sample_with_one_label_costs_once(draw):
    def fragile(*args, **settings):
        model = Bagged(VOTING, *args, **settings)
        assert all(tree.root[3] for tree in model.trees)
        return model

    assert lost(marker_of("bagging", draw)(work=fragile)) == ["votes"]
