"""A split of a node on a binary feature, as four counts, and the measures that the checks know."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from ....trees.criteria import entropy, information_gain
from ....trees.values import Array
from ..harness import column_and_labels
from .examples import Examples

Split = tuple[int, ...]  # The numbers of points with (x, y) = (0, 0), (0, 1), (1, 0) and (1, 1).
LEAST_LEAD = 2e-4  # Adding up to 1e-5 inside a logarithm moves a gain by less.


def split_of(x: Array, y: Array) -> Split:
    return tuple(np.bincount(2 * x + y, minlength=4).tolist())


def options(X: Array, y: Array) -> dict[int, Split]:
    """By feature, for those that vary."""
    return {j: split_of(x, y) for j, x in enumerate(X.T) if x.min() < x.max()}


def every_split(zeros: int, ones: int) -> list[Split]:
    lefts = product(range(zeros + 1), range(ones + 1))
    return [(a, b, zeros - a, ones - b) for a, b in lefts if 0 < a + b < zeros + ones]


def offering(*splits: Split) -> Examples:
    """A node with one feature for each of its splits."""
    pairs = [column_and_labels(split) for split in splits]
    return Examples(np.transpose([x[np.argsort(y, kind="stable")] for x, y in pairs]), np.sort(pairs[0][1]))


def gain(splits: Sequence[Split]) -> Array:
    return information_gain(*np.split(np.transpose(splits), 2))


def gain_ratio(splits: Sequence[Split]) -> Array:
    a, b, c, d = np.transpose(splits)
    return np.asarray(gain(splits) / entropy([a + b, c + d]))


def disagreement(splits: Sequence[Split], scores: Array, rival: Array, margin: float) -> tuple[Split, ...]:
    """The split that `scores` prefers and the one that `rival` does, by the most. Empty if there is none."""
    lead = np.where(beats(scores[:, None], scores), rival - rival[:, None], 0)
    preferred, other = divmod(int(lead.argmax()), len(splits))
    return (splits[preferred], splits[other]) if lead.max() > margin else ()


def near_ties(splits: Sequence[Split], scores: Array) -> list[tuple[Split, Split]]:
    """Pairs whose second split scores only just above the first, the closest first."""
    score = dict(zip(splits, scores.round(9).tolist(), strict=True))
    leads = {pair: score[pair[1]] - score[pair[0]] for pair in pairwise(sorted(score, key=score.__getitem__))}
    return sorted((pair for pair in leads if leads[pair] > LEAST_LEAD), key=leads.__getitem__)


def beats(score: Array | float, other: Array | float) -> Array:
    """Strictly, and by more than rounding. Scores may be infinite."""
    return np.asarray(np.greater(score, other) & ~np.isclose(score, other, rtol=1e-9, atol=2e-9))
