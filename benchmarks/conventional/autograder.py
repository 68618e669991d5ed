"""A conventional autograder for the seven tree functions: 15 unit tests, and a process per submission.

usage: python autograder.py SUBMISSION_FOLDER > results.json
"""

import sys
import unittest
from importlib import import_module
from typing import Any

import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

NAMES = "id3tree", "evaltree", "prunetree", "forest", "evalforest", "boosttree", "evalboost"
sys.dont_write_bytecode = True
sys.path.insert(1, sys.argv[1])
id3tree, evaltree, prunetree, forest, evalforest, boosttree, evalboost = (
    getattr(import_module(name), name) for name in NAMES
)
TWO_POINTS = np.array([[0.0], [2.0]])


def noisy_saddle(size: int, seed: int) -> tuple[Any, Any]:
    """Six features, of which three matter, and one label in twenty flipped."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(size, 6))
    is_above = X[:, 3] * X[:, 4] > X[:, 5] / 2
    return X, np.where(is_above ^ (rng.random(size) < 0.05), 1, -1)


def one_cut(low: int, high: int, cut: float = 1) -> Any:
    return np.array([[low, low, high], [0, 0, 0], [cut, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 0]], float)


def accuracy(predictions: Any, y: Any) -> float:
    return float(np.mean(np.asarray(predictions) == y))


def a_tree_has_six_rows() -> None:
    assert len(id3tree(*noisy_saddle(100, 1))) == 6


def one_label_gives_a_leaf() -> None:
    assert not id3tree(noisy_saddle(30, 2)[0], np.full(30, -1))[3][0]


def maxdepth_limits_the_splits() -> None:
    assert np.count_nonzero(id3tree(*noisy_saddle(200, 3), 2)[3]) < 4


def the_heavy_label_wins() -> None:
    assert id3tree(np.ones((3, 1)), np.array([-1, 1, -1]), 0, np.array([0.2, 0.7, 0.1]))[0][0] == 1


def a_full_tree_fits_its_data() -> None:
    X, y = noisy_saddle(300, 4)
    assert accuracy(evaltree(id3tree(X, y), X), y) == 1


def points_follow_the_cut() -> None:
    assert accuracy(evaltree(one_cut(1, -1), TWO_POINTS), [1, -1]) == 1


def a_point_on_the_cut_goes_left() -> None:
    assert accuracy(evaltree(one_cut(1, -1, cut=2), TWO_POINTS), [1, 1]) == 1


def pruning_does_no_harm() -> None:
    T, (X, y) = id3tree(*noisy_saddle(300, 5)), noisy_saddle(150, 6)
    assert accuracy(evaltree(prunetree(T, X, y), X), y) >= accuracy(evaltree(T, X), y)


def a_harmful_stump_goes() -> None:
    assert not prunetree(one_cut(-1, 1), TWO_POINTS, np.array([-1, -1]))[3][0]


def a_forest_has_nt_trees() -> None:
    assert len(forest(*noisy_saddle(100, 7), 5)) == 5


def a_forest_generalises() -> None:
    X, y = noisy_saddle(300, 9)
    assert accuracy(evalforest(forest(*noisy_saddle(300, 8), 20), X), y) > 0.7


def the_majority_wins() -> None:
    assert accuracy(evalforest([one_cut(-1, 1), one_cut(1, -1), one_cut(1, -1)], TWO_POINTS), [1, -1]) == 1


def alpha_follows_from_the_error() -> None:
    [(alpha, _)] = boosttree(np.arange(4.0)[:, None], np.array([-1, 1, 1, -1]), 1, 1)
    assert abs(alpha - np.log(3) / 2) < 1e-7


def boosting_fits_its_data() -> None:
    X, y = noisy_saddle(300, 10)
    assert accuracy(evalboost(boosttree(X, y, 30, 3), X), y) > 0.95


def the_stronger_tree_wins() -> None:
    assert accuracy(evalboost([(2.0, one_cut(1, -1)), (0.5, one_cut(-1, 1))], TWO_POINTS), [1, -1]) == 1


TESTS = (
    *(a_tree_has_six_rows, one_label_gives_a_leaf, maxdepth_limits_the_splits, the_heavy_label_wins),
    *(a_full_tree_fits_its_data, points_follow_the_cut, a_point_on_the_cut_goes_left, pruning_does_no_harm),
    *(a_harmful_stump_goes, a_forest_has_nt_trees, a_forest_generalises, the_majority_wins),
    *(alpha_follows_from_the_error, boosting_fits_its_data, the_stronger_tree_wins),
)

if __name__ == "__main__":
    np.random.seed(0)
    methods = {f"test_{test.__name__}": weight(1)(lambda _, test=test: test()) for test in TESTS}
    JSONTestRunner().run(
        unittest.TestLoader().loadTestsFromTestCase(type("Trees", (unittest.TestCase,), methods))
    )
