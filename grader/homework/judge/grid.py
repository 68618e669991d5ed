"""Training points, the probes on which a learner is asked to predict, and the ways to split them.

A set of probes is an integer with a bit for each. The training points are the first probes.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, pairwise, product
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ...trees.values import Array
from .measures import Candidates, Measure

MAX_PROBES = 120  # Besides the training points.
MAX_SCORES = 2048  # That a grid keeps. A student's trees may lead boosting to any weights.


def bits(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def flags_of(probes: int, size: int) -> Array:
    """The inverse of `bits`."""
    packed = np.frombuffer(probes.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(bool)


def members(probes: int) -> Iterator[int]:
    while probes:
        yield (probes & -probes).bit_length() - 1
        probes &= probes - 1


@dataclass(frozen=True, eq=False)
class Split:
    feature: int
    ways: tuple[int, ...]  # The probes that each child gets. One that none gets may go either way.
    flags: Array  # Children x training points.
    gap: tuple[float, float] | None = None  # Of a numeric feature: the values between which it cuts.
    groups: tuple[tuple[float, ...], ...] = ()  # Of another: each child's values. The last may be "the rest".


class Grid:
    def __init__(self, X: Array, y: Array, categorical: tuple[bool, ...], between: bool = False) -> None:
        """Classes in `y` count from 0. With `between`, probes also lie between the observed values."""
        self.X, self.y, self.categorical, self.between = X, y, categorical, between
        self.rows = (1 << len(y)) - 1
        self._ends: list[tuple[Any, int]] = [(np.min, -1), (np.max, 1)] * (not any(categorical))
        self.flags, self.values, self.splits = cache(self._flags), cache(self._values), cache(self._splits)
        self.cut, self.grouping, self.sides = cache(self._cut), cache(self._grouping), cache(self._sides)
        self.scores = lru_cache(MAX_SCORES)(self._scores)

    @cached_property
    def probes(self) -> Array:
        """The training points, other combinations of their values, and two points beyond their range."""
        axes = [sorted(set(column)) for column in self.X.T.tolist()]
        for axis, is_categorical in zip(axes, self.categorical, strict=True):
            if self.between and not is_categorical:
                axis += [a + (b - a) * part for a, b in pairwise(axis) for part in (0.25, 0.75)]
        if math.prod(map(len, axes)) <= MAX_PROBES:
            points: Iterable[tuple[float, ...]] = product(*axes)
        else:
            rng = np.random.default_rng(0)
            points = zip(*(rng.choice(axis, MAX_PROBES).tolist() for axis in axes), strict=True)
        others = sorted(set(points) - set(map(tuple, self.X.tolist())))
        beyond = [pick(self.X, 0) + step for pick, step in self._ends]
        return np.array([*self.X.tolist(), *others, *beyond], self.X.dtype)

    @property
    def everything(self) -> int:
        """The probes whose predictions are judged. On those beyond the range, code need only not fail."""
        return (1 << len(self.probes) - len(self._ends)) - 1

    @cached_property
    def _rows_by_value(self) -> list[list[tuple[float, int]]]:
        """For each feature, and then for the label."""
        found = []
        for column in (*self.X.T.tolist(), self.y.tolist()):
            rows = dict.fromkeys(sorted(column), 0)
            for row, value in enumerate(column):
                rows[value] |= 1 << row
            found.append(list(rows.items()))
        return found

    def _flags(self, rows: int) -> Array:
        return flags_of(rows, len(self.y))

    def _values(self, rows: int) -> list[list[float]]:
        """Those that the points have, in order: of each feature, and then of the label."""
        return [[value for value, holders in each if holders & rows] for each in self._rows_by_value]

    def uniformity(self, rows: int) -> tuple[bool, bool]:
        """Are their labels all equal, and are the points?"""
        *features, labels = self.values(rows)
        return len(labels) == 1, all(len(values) == 1 for values in features)

    def _splits(self, rows: int, threshold: Any, branches: str) -> list[Split]:
        """Every way to part the points. `threshold` may be a function that picks among a feature's gaps."""
        found: list[Split] = []
        for feature, values in enumerate(self.values(rows)[:-1]):
            if self.categorical[feature]:
                found += (self.grouping(feature, groups) for groups in _groupings(tuple(values), branches))
                continue
            gaps = list(pairwise(values))
            gaps = threshold(self.X[self.flags(rows), feature], gaps) if callable(threshold) else gaps
            found += (self.cut(feature, low, high, threshold == "midpoint") for low, high in gaps)
        return found

    def _cut(self, feature: int, low: float, high: float, is_midway: bool) -> Split:
        column, middle = self.probes[:, feature], (low + high) / 2
        sides = (
            (column < middle - 1e-9, column > middle + 1e-9) if is_midway else (column <= low, column >= high)
        )
        return Split(feature, tuple(map(bits, sides)), np.array(sides)[:, : len(self.y)], gap=(low, high))

    def _grouping(self, feature: int, groups: tuple[tuple[float, ...], ...]) -> Split:
        sides = [(self.probes[:, feature, None] == group).any(1) for group in groups if group]
        sides += [] if groups[-1] else [~sides[0]]
        return Split(feature, tuple(map(bits, sides)), np.array(sides)[:, : len(self.y)], groups=groups)

    def _sides(self, rows: int, threshold: Any, branches: str) -> tuple[Array, Array]:
        """For each of the node's `splits`: which of its points each child gets, and the feature's values."""
        splits, inside = self.splits(rows, threshold, branches), self.flags(rows)
        flags = np.zeros((len(splits), max(len(split.ways) for split in splits), len(self.y)), bool)
        for row, split in zip(flags, splits, strict=True):
            row[: len(split.ways)] = split.flags
        return flags[:, :, inside], self.X[inside].T[[split.feature for split in splits]]

    def _scores(
        self, rows: int, threshold: Any, branches: str, measure: Measure, weights: tuple[float, ...]
    ) -> tuple[float, list[float]]:
        """The node's impurity, and the gain of each of its `splits`."""
        (flags, columns), inside = self.sides(rows, threshold, branches), self.flags(rows)
        y, weight = self.y[inside], np.array(weights)[inside]
        parts, impurity = flags * weight, measure(y, weight)
        masses, totals = parts.sum(2), measure.total(y, parts.reshape(-1, len(y))).reshape(len(flags), -1)
        children = totals / np.where(masses, masses, 1)
        return impurity, measure.gain(
            Candidates(impurity, children, masses / weight.sum(), columns, y)
        ).tolist()


_grids: WeakValueDictionary[object, Grid] = WeakValueDictionary()


def grid_of(X: Array, y: Array, categorical: tuple[bool, ...], between: bool) -> Grid:
    """Cases on the same points, such as the rounds of boosting, share one and all that it has worked out."""
    key = *((each.dtype, each.shape, each.tobytes()) for each in (X, y)), categorical, between
    return _grids.get(key) or _grids.setdefault(key, Grid(X, y, categorical, between))


def _groupings(values: tuple[float, ...], branches: str) -> Iterator[tuple[tuple[float, ...], ...]]:
    if len(values) < 2:
        return
    if branches == "each value":
        yield tuple((value,) for value in values)
    elif branches == "one value":
        yield from (((value,), ()) for value in values)
    else:
        for size in range(1, len(values)):
            for right in combinations(values[1:], size):
                yield tuple(value for value in values if value not in right), right
