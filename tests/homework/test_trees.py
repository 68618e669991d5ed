"""Every tree that the rules allow passes, and other rules cost the one check that they break."""

from dataclasses import replace
from functools import cache, partial

import pytest
from plain_learner import HEADING, PlainTree, lost, marker

from treegrade.api import Rules, tree

pytestmark = pytest.mark.slow


def plain(code, X, y):
    return code.work(X, y)


def deep(code, X, y, max_depth, categorical):
    return code.work(X, y, max_depth=max_depth, categorical=categorical)


def sized(code, X, y, max_depth, min_split, min_leaf):
    return code.work(X, y, max_depth=max_depth, min_split=min_split, min_leaf=min_leaf)


def gainful(code, X, y, min_gain):
    return code.work(X, y, min_gain=min_gain)


def weighted(code, X, y, max_depth, weights):
    return code.work(X, y, weights, max_depth=max_depth)


def chosen(code, X, y, max_depth, criterion):
    return code.work(X, y, max_depth=max_depth, criterion=criterion)


def predict(code, model, X):
    return model.predict(X)


COURSES = {
    "gini": (sized, Rules("gini", labels=(0, 1, 2), zero_gain="split")),
    "no limits": (plain, Rules(labels=(-1, 1))),
    "weights": (weighted, Rules("misclassification")),
    "ratio": (deep, Rules("gain ratio", features="categorical", labels=("a", "b", "c"), unseen="node")),
    "one value": (deep, Rules(features="categorical", branches="one value", depth_from=1)),
    "subsets": (deep, Rules("gini", features="mixed", branches="subsets")),
    "ties": (deep, Rules(features="binary", zero_gain="stop", tied_features="first", tied_labels="highest")),
    "stops": (deep, Rules("gini", zero_gain="stop")),
    "midway": (deep, Rules(threshold="midpoint", tied_cuts="lowest")),
    "any cut": (deep, Rules("gini", threshold=None)),
    "least gain": (gainful, Rules()),
    "either": (chosen, Rules(("entropy", "gini"))),
    "squares": (sized, Rules("squared error", small_leaves="stop", zero_gain="split")),
    "medians": (deep, Rules("absolute error")),
    "correlation": (
        sized,
        Rules("correlation", threshold="median", small_nodes="up to", small_leaves="stop"),
    ),
}
# A course, the rules that the student follows instead, the check that this costs, and its diagnosis.
MISTAKES = [
    ("gini", {"criterion": "entropy"}, "splits", "splits-by-entropy"),
    ("gini", {"threshold": "mean"}, "splits", "cuts-at-mean"),
    ("gini", {"threshold": None}, "splits", "not-best-split"),
    ("gini", {"depth_from": 1}, "depth", "one-level-too-few"),
    ("gini", {"small_nodes": "up to"}, "sizes", "size-off-by-one"),
    ("gini", {"small_leaves": "stop"}, "sizes", "stops-at-small-leaf"),
    ("gini", {"zero_gain": "stop"}, "growth", "stops-at-zero-gain"),
    ("no limits", {"criterion": "gini"}, "splits", "splits-by-gini"),
    ("no limits", {"max_depth": 3}, "growth", "stops-early"),
    ("weights", {"criterion": "gini"}, "splits", "splits-by-gini"),
    ("ratio", {"criterion": "entropy"}, "splits", "splits-by-entropy"),
    ("one value", {"branches": "each value"}, "splits", "wrong-branches"),
    ("one value", {"depth_from": 0}, "depth", "one-level-too-many"),
    ("subsets", {"branches": "one value"}, "splits", "wrong-branches"),
    ("ties", {"zero_gain": "split"}, "growth", "splits-at-zero-gain"),
    ("stops", {"zero_gain": "split"}, "growth", "splits-at-zero-gain"),
    ("ties", {"tied_features": "last"}, "ties", "tied-features"),
    ("ties", {"tied_labels": "lowest"}, "ties", "tied-labels"),
    ("midway", {"threshold": "best"}, "splits", "cut-not-midway"),
    ("midway", {"tied_cuts": "highest"}, "ties", "tied-cuts"),
    ("any cut", {"depth_from": -1}, "depth", "one-level-too-many"),
    (
        "any cut",
        {"criterion": "misclassification", "zero_gain": "split"},
        "splits",
        "splits-by-misclassification",
    ),
    ("squares", {"leaf": "median"}, "leaves", "leaf-median"),
    ("squares", {"criterion": "absolute error", "leaf": "mean"}, "splits", "splits-by-absolute-error"),
    ("medians", {"leaf": "mean"}, "leaves", "leaf-mean"),
    ("correlation", {"criterion": "squared error"}, "splits", "splits-by-squared-error"),
    ("correlation", {"small_nodes": "below"}, "sizes", "size-off-by-one"),
]


@cache
def marker_of(course, seed):
    train, rules = COURSES[course]
    return marker(tree(*HEADING, train, predict, rules), seed)


def marked(course, seed, explained=False, **changes):
    return marker_of(course, seed)(explained, work=partial(PlainTree, replace(COURSES[course][1], **changes)))


@pytest.mark.parametrize("course", COURSES)
def test_a_learner_that_follows_the_rules_loses_nothing(course, draw):
    assert lost(marked(course, draw)) == []


@pytest.mark.parametrize(("course", "changes", "check", "diagnosis"), MISTAKES)
def test_other_rules_cost_one_check_and_are_named(course, changes, check, diagnosis, draw):
    result = marked(course, draw, **changes)
    assert (lost(result), result.diagnoses) == ([check], [diagnosis])


def test_two_mistakes_cost_two_checks(draw):
    result = marked("gini", draw, criterion="entropy", depth_from=-1)
    assert (lost(result), result.diagnoses) == (
        ["splits", "depth"],
        ["splits-by-entropy", "one-level-too-many"],
    )
