"""Measures that are mistaken for information gain, each known by some splits between which it chooses.

Two are recorded, as their formulas would pass for a student's own measure. The tests verify them.
"""

from collections.abc import Callable, Sequence

from ....trees.values import Array
from .splits import Split, every_split, near_ties

Choice = tuple[Split, Split]
ZEROS, ONES = 10, 20  # The labels of the node at which close calls are made.


def close_calls(measure: Callable[[Sequence[Split]], Array]) -> list[Choice]:
    """It only just prefers the second split of each pair. No other measure agrees with it on them all."""
    splits = every_split(ZEROS, ONES)
    return near_ties(splits, measure(splits))[:20]


def _from_left_sides(*pairs: tuple[int, int, int, int]) -> list[Choice]:
    return [((a, b, ZEROS - a, ONES - b), (c, d, ZEROS - c, ONES - d)) for a, b, c, d in pairs]


GINI_CLOSE_CALLS = _from_left_sides(
    (5, 11, 4, 9), (6, 13, 3, 7), (9, 19, 5, 8), (6, 11, 4, 7), (10, 17, 3, 11),
    (7, 15, 2, 5), (7, 13, 3, 5), (7, 12, 4, 6), (10, 18, 3, 10), (5, 12, 3, 8),
    (10, 16, 4, 3), (7, 9, 4, 13), (8, 18, 4, 11), (8, 17, 1, 3), (6, 9, 3, 9),
    (8, 15, 2, 3), (10, 13, 1, 10), (7, 20, 2, 14), (8, 14, 3, 4), (9, 16, 0, 1),
)  # fmt: skip
UNWEIGHTED_CLOSE_CALLS = _from_left_sides(
    (9, 8, 5, 1), (6, 11, 3, 2), (7, 18, 5, 6), (7, 16, 3, 3), (5, 11, 5, 8),
    (6, 8, 2, 5), (8, 11, 1, 4), (5, 18, 2, 11), (10, 10, 0, 9), (9, 2, 0, 6),
    (7, 9, 4, 15), (6, 18, 5, 3), (6, 15, 4, 6), (6, 17, 5, 5), (7, 6, 2, 9),
    (7, 13, 4, 3), (6, 10, 3, 7), (6, 3, 5, 2), (10, 14, 0, 13), (8, 1, 0, 14),
)  # fmt: skip
# The rival prefers the first split and gain the second, by as much as at any node with these labels.
GINI_AGAINST_GAIN = ((1, 5, 8, 2), (4, 7, 5, 0))
UNWEIGHTED_AGAINST_GAIN = ((1, 0, 8, 7), (1, 6, 8, 1))
