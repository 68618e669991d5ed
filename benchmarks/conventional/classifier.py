"""A conventional autograder for examples/classifier: 15 unit tests, and a process per submission.

usage: python classifier.py SUBMISSION_FOLDER > results.json
"""

import sys
import unittest
from importlib import import_module
from typing import Any

import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

sys.dont_write_bytecode = True
sys.path.insert(1, sys.argv[1])
gini, DecisionTree, AdaBoost = (
    getattr(import_module("tree"), name) for name in ("gini", "DecisionTree", "AdaBoost")
)
LINE = np.arange(4.0)[:, None]


def flowers(seed: int) -> tuple[Any, Any]:
    """Like the iris data: 150 points of three classes, with four features measured to one decimal."""
    means = np.array([[5.0, 3.4, 1.5, 0.2], [5.9, 2.8, 4.3, 1.3], [6.6, 3.0, 5.6, 2.0]])
    y = np.arange(150) % 3
    return np.random.default_rng(seed).normal(means[y], [0.5, 0.3, 0.4, 0.2]).round(1), y


def disc(seed: int) -> tuple[Any, Any]:
    """200 points in the plane, whose classes no single cut parts."""
    X = np.random.default_rng(seed).normal(size=(200, 2))
    return X, ((X**2).sum(1) < 1.4).astype(int)


def accuracy(model: Any, X: Any, y: Any) -> float:
    return float(np.mean(model.predict(X) == y))


def one_label_is_pure() -> None:
    assert abs(gini(np.array([1, 1, 1]), np.ones(3))) < 1e-9


def three_equal_classes() -> None:
    assert abs(gini(np.array([0, 1, 2]), np.ones(3)) - 2 / 3) < 1e-9


def gini_counts_weights() -> None:
    assert abs(gini(np.array([0, 1]), np.array([0.25, 0.75])) - 0.375) < 1e-9


def one_cut_is_found() -> None:
    y = np.array([0, 0, 1, 1])
    assert accuracy(DecisionTree(1).fit(LINE, y), LINE, y) == 1


def xor_is_learned() -> None:
    X, y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    assert accuracy(DecisionTree().fit(X, y), X, y) == 1


def depth_zero_gives_the_majority() -> None:
    assert set(DecisionTree(0).fit(LINE, np.array([0, 2, 2, 1])).predict(LINE)) == {2}


def a_stump_predicts_two_classes() -> None:
    X, y = flowers(1)
    assert len(set(DecisionTree(1).fit(X, y).predict(X))) == 2


def a_small_node_is_a_leaf() -> None:
    assert set(DecisionTree(min_samples_split=5).fit(LINE, np.array([0, 1, 1, 1])).predict(LINE)) == {1}


def the_heavy_label_wins() -> None:
    tree = DecisionTree().fit(np.ones((3, 1)), np.array([0, 1, 0]), np.array([0.2, 0.7, 0.1]))
    assert set(tree.predict(LINE)) == {1}


def a_full_tree_fits_its_data() -> None:
    X, y = disc(2)
    assert accuracy(DecisionTree().fit(X, y), X, y) == 1


def a_tree_generalises() -> None:
    assert accuracy(DecisionTree(3).fit(*flowers(3)), *flowers(4)) > 0.9


def one_round_is_one_tree() -> None:
    X, y = disc(5)
    assert accuracy(AdaBoost(1).fit(X, y), X, DecisionTree(1).fit(X, y).predict(X)) > 0.99


def a_perfect_tree_is_kept() -> None:
    y = np.array([0, 0, 1, 1])
    assert accuracy(AdaBoost(3).fit(LINE, y), LINE, y) == 1


def three_stumps_learn_an_interval() -> None:
    y = np.array([0, 1, 1, 0])
    assert accuracy(AdaBoost(3).fit(LINE, y), LINE, y) == 1


def boosting_generalises() -> None:
    assert accuracy(AdaBoost(20).fit(*disc(6)), *disc(7)) > 0.85


TESTS = (
    *(one_label_is_pure, three_equal_classes, gini_counts_weights, one_cut_is_found, xor_is_learned),
    *(depth_zero_gives_the_majority, a_stump_predicts_two_classes, a_small_node_is_a_leaf),
    *(the_heavy_label_wins, a_full_tree_fits_its_data, a_tree_generalises, one_round_is_one_tree),
    *(a_perfect_tree_is_kept, three_stumps_learn_an_interval, boosting_generalises),
)

if __name__ == "__main__":
    np.random.seed(0)
    methods = {f"test_{test.__name__}": weight(1)(lambda _, test=test: test()) for test in TESTS}
    JSONTestRunner().run(
        unittest.TestLoader().loadTestsFromTestCase(type("Trees", (unittest.TestCase,), methods))
    )
