"""The training sets of `fit`. Those of `fit_own` are among them."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from .examples import Examples, examples, noisy
from .rivals import GINI_AGAINST_GAIN, UNWEIGHTED_AGAINST_GAIN
from .splits import disagreement, every_split, gain, gain_ratio, near_ties, offering

CHAIN = Examples(np.tri(11, 10, -1), np.arange(11) % 2)  # It needs every feature on one path.
GROWING = (
    Examples([[0], [1]], [0, 1]),
    Examples([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]),  # No split gains anything.
    Examples([[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]], [1, 0, 0, 1]),  # Nor does the constant feature.
    Examples(np.arange(400)[:, None] // 200, np.arange(400) == 399),  # No threshold on purity may stop here.
    CHAIN,
)
STOPPING = (
    Examples([[0, 0], [0, 1], [1, 1]], [1, 1, 1]),
    Examples([[1, 0]] * 3, [1, 0, 0]),
    Examples([[0, 1]], [0]),
    Examples([[0, 0], [0, 0], [0, 0], [1, 0], [1, 1]], [0, 1, 1, 0, 0]),
)
# The same here and at grading, so that a discussion of the picture fits the one that staff see.
PICTURED = examples(np.random.default_rng(3), 4, 30)


def prediction_cases(rng: Generator) -> Iterator[Examples]:
    yield Examples([[0], [0], [1]], [0, 0, 1])
    yield Examples([[0], [0], [1]], [1, 1, 0])
    yield examples(rng, 5, 20)


def _fixed_splits() -> Iterator[Examples]:
    """Random data seldom tell gain from a measure like it, or from gain that is rounded or smoothed."""
    yield Examples([[0, 0, 0], [1, 0, 1], [0, 1, 1], [1, 1, 0], [0, 0, 1]], [0, 1, 1, 0, 1])
    splits = every_split(9, 7)
    ratio_against_gain = disagreement(splits, gain_ratio(splits), gain(splits), 0)
    for pair in (GINI_AGAINST_GAIN, ratio_against_gain, UNWEIGHTED_AGAINST_GAIN):
        yield offering(*pair)
    for low, high in near_ties(splits, gain(splits))[:5]:
        yield from (offering(low, high), offering(high, low))
    yield from (offering(*[low] * 14, high), offering(high, *[low] * 14))  # Every feature must be tried.
    yield examples(np.random.default_rng(0), 10, 60)


FIXED_SPLITS = tuple(_fixed_splits())


def split_cases(rng: Generator) -> Iterator[Examples]:
    yield from FIXED_SPLITS
    yield from (examples(rng, k, m) for k, m in ((4, 30), (6, 40), (10, 30), (10, 100)))


def error_cases(rng: Generator) -> Iterator[Examples]:
    yield Examples([[0], [0], [0], [1], [1], [1], [1]], [0, 0, 1, 1, 1, 1, 0])
    yield noisy(rng, 3, 31)
