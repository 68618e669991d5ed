"""One training set, with the settings that a learner gets for it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..trees.rules import CLASSIFICATION, Rules
from ..trees.shrinking import fewer, ranks
from ..trees.values import Array
from .judge.allowed import Allowed
from .judge.grid import Grid, grid_of
from .judge.growing import Quirks

LIMITS = ("max_depth", "min_split", "min_leaf", "min_gain")
NO_LIMIT = 30  # A depth that no case reaches. Code need not take None or infinity.


@dataclass(frozen=True, eq=False)
class Case:
    X: Array
    y: Array  # A class is its place among the course's labels.
    categorical: tuple[bool, ...]
    course: Rules
    settings: Mapping[str, Any] = field(default_factory=dict)
    weights: Array | None = None

    enough = 1  # As a series of one.

    @property
    def cases(self) -> tuple[Case, ...]:
        return (self,)

    @cached_property
    def rules(self) -> Rules:
        """The course's, with this case's limits."""
        settled = {name: self.settings[name] for name in (*LIMITS, "criterion") if name in self.settings}
        return replace(self.course, **settled)

    @cached_property
    def grid(self) -> Grid:
        return grid_of(self.X, self.y, self.categorical, between=self.course.threshold == "midpoint")

    @cached_property
    def allowed(self) -> Allowed:
        return self.under(self.rules)

    def under(self, rules: Rules, quirks: Quirks | None = None) -> Allowed:
        return Allowed(self.grid, rules, self.weights, quirks)

    def labelled(self, y: Array) -> Array:
        """As the student's code has them."""
        return np.array(self.course.labels)[y.astype(int)] if self.course.task == CLASSIFICATION else y

    def with_rows(self, rows: Array) -> Case:
        weights = None if self.weights is None else self.weights[rows] / self.weights[rows].sum()
        return replace(self, X=self.X[rows], y=self.y[rows], weights=weights)

    def smaller(self) -> Iterator[Case]:
        """It keeps two labels, and makes no points equal: a learner may owe nothing on other data."""
        return (case for case in self._simpler() if len(set(case.y)) > 1 and case.twins <= self.twins)

    @cached_property
    def twins(self) -> tuple[int, int]:
        """How many points repeat another: with a different label, and at all."""
        points = list(map(tuple, self.X.tolist()))
        distinct = len(set(points))
        return len(set(zip(points, self.y.tolist(), strict=True))) - distinct, len(points) - distinct

    def _simpler(self) -> Iterator[Case]:
        yield from map(self.with_rows, fewer(len(self.y)))
        for kept in fewer(self.X.shape[1]):
            yield replace(self, X=self.X[:, kept], categorical=tuple(self.categorical[j] for j in kept))
        if not np.array_equal(plain := np.column_stack([ranks(column) for column in self.X.T]), self.X):
            yield replace(self, X=plain)
        if self.course.task != CLASSIFICATION:
            for y in (ranks(self.y), self.y.round()):
                if abs(y).sum() < abs(self.y).sum() or (self.y % 1).any():
                    yield replace(self, y=y + 0.0)


def case_for(
    rules: Rules, taken: Collection[str], X: Array, y: Array, categorical: tuple[bool, ...], **settings: Any
) -> Case:
    """It has just the settings that are `taken`. One that is not given limits nothing."""
    neutral = {
        "max_depth": NO_LIMIT,
        "min_split": 2 if rules.small_nodes == "below" else 1,
        "min_leaf": 1,
        "min_gain": 0.0,
        "criterion": rules.values("criterion")[0],
    }
    kept = {name: value for name, value in (neutral | settings).items() if name in taken}
    return Case(X, y, categorical, rules, kept)


@dataclass(frozen=True, eq=False)
class Series:
    """Cases that are judged together. It is right if `enough` of them are."""

    cases: tuple[Case, ...]
    enough: int

    def smaller(self) -> Iterator[Series]:
        cases = self.cases if len(self.cases) > 1 else self.cases[0].smaller()
        return (Series((case,), 1) for case in cases)
