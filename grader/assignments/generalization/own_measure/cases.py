"""Training sets for `fit_own`, and ways to build one around a chosen node."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..fit.cases import GROWING, STOPPING, error_cases, prediction_cases
from ..fit.examples import Examples, examples, noisy


def separable(case: Examples) -> Examples:
    """Gives each point of the rarer label a feature of its own, so that no equal rows disagree."""
    is_rare = case.y == np.bincount(case.y).argmin()
    return Examples(np.hstack([case.X, np.eye(len(case.y))[:, is_rare]]), case.y)


def buried(case: Examples, depth: int, side: int) -> Examples:
    """Puts the node under `depth` new features, each of which parts it from a crowd with one label."""
    X, y = case.X, case.y
    for level in range(depth):
        crowd = np.vstack([X, X])
        X = np.column_stack([np.vstack([X, crowd]), np.repeat([side, 1 - side], [len(X), len(crowd)])])
        y = np.append(y, np.full(len(crowd), level % 2))
    return Examples(X, y)


def count_cases(rng: Generator) -> Iterator[list[Examples]]:
    yield [noisy(each, 1, m) for each in (np.random.default_rng(0), rng) for m in (6, 12, 25, 40)]


def rule_cases(rng: Generator) -> Iterator[list[Examples]]:
    drawn = [examples(rng, 10, 40), examples(rng, 6, 60)]
    yield [*GROWING, *prediction_cases(rng), *drawn, *STOPPING, *error_cases(rng)]
