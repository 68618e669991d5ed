"""Draws small training sets that suit a course's rules."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ..trees.rules import CLASSIFICATION, Rules
from ..trees.shrinking import ranks
from ..trees.values import Array
from .case import Case, case_for
from .judge.growing import CENTRES

NUMBERS = np.arange(-12, 37) / 4  # Fractions and negative ones show a cut that is rounded, or starts at 0.


class Drawing:
    """Equal points have equal labels, unless a method says otherwise."""

    def __init__(self, rules: Rules, settings: Collection[str], rng: Generator) -> None:
        self.rules, self.settings, self.rng = rules, settings, rng
        self.is_classification = self.rules.task == CLASSIFICATION
        self.has_centre = any(each in CENTRES for each in self.rules.values("threshold"))

    def pick[Item](self, options: Sequence[Item]) -> Item:
        return options[int(self.rng.integers(len(options)))]

    def points(
        self, n: int | None = None, d: int | None = None, two_values: bool = False
    ) -> tuple[Array, tuple[bool, ...]]:
        rng, kind = self.rng, self.rules.features
        # Where the threshold is free, only features with two values show which split was chosen.
        is_loose = None in self.rules.values("threshold") and kind != "categorical"
        two_values = (two_values and not self.has_centre) or (is_loose and rng.random() < 0.6)
        is_binary = kind == "binary" or (two_values and self.rules.repeats)
        n = n or int(rng.integers(6, 11) if is_loose and not is_binary else rng.integers(7, 19))
        d = d or int(rng.integers(3, 5) if is_binary else rng.integers(2, 4) + (kind == "categorical"))
        is_categorical = rng.permutation(d) % 2 == 1 if kind == "mixed" else np.full(d, kind != "numeric")
        # Some cases are of each plain kind, so that code which needs that kind can be told.
        is_distinct = self.has_centre or not self.rules.repeats or rng.random() < 0.35
        numbers, columns = np.arange(40) if rng.random() < 0.3 else NUMBERS, []
        for flag in is_categorical:
            if is_binary or flag:
                width = 2 if is_binary else self.pick((2, 3, 3, 4))
                columns.append(rng.permutation([*range(width), *rng.integers(width, size=n)][:n]))
            elif is_distinct or rng.random() < 0.3:
                columns.append(rng.choice(numbers, n, replace=n > len(numbers)))
            else:
                columns.append(
                    rng.permutation(np.resize(rng.choice(numbers, rng.integers(3, 7), replace=False), n))
                )
        X = np.column_stack(columns).astype(int if is_categorical.all() else float)
        if not (self.rules.conflicts or is_categorical.all()):
            X = X[np.unique(groups_of(X), return_index=True)[1]]
        return X, tuple(is_categorical.tolist())

    def labels(self, groups: Array) -> Array:
        """One label for each group. They are not all equal."""
        count, is_plain = int(groups.max()) + 1, self.rng.random() < 0.3
        if not self.is_classification:
            values = np.arange(30.0) if is_plain else np.arange(-40, 90) / 10
            return np.asarray(self.rng.choice(values, count, replace=count > len(values))[groups])
        classes = self.rng.permutation(2 if is_plain else len(self.rules.labels))
        return np.asarray(self.rng.permutation([*classes, *self.rng.choice(classes, count)][:count])[groups])

    def case(self, X: Array, y: Array, categorical: tuple[bool, ...], **settings: Any) -> Case:
        drawn = {"criterion": self.pick(self.rules.values("criterion")), "rows": self.rng.random() < 0.6}
        return case_for(self.rules, self.settings, X, y, categorical, **drawn | settings)

    def free(self, n: int | None = None, **settings: Any) -> Case:
        X, categorical = self.points(n)
        return self.case(X, self.labels(groups_of(X)), categorical, **settings)

    def shallow(self) -> Case:
        return self.free(max_depth=self.pick(self.rules.depths))

    def any_depth(self) -> Case:
        return self.free() if self.rng.random() < 0.5 else self.shallow()

    def small(self) -> Case:
        """With one of the limits on size or gain, or now and then with all."""
        gains = (0.05, 0.1, 0.2, 0.3) if self.is_classification else (0.5, 1.0, 2.0, 4.0)
        options: dict[str, Sequence[float]] = {
            "min_split": range(3, 9),
            "min_leaf": range(2, 5),
            "min_gain": gains,
        }
        names = [name for name in options if name in self.settings]
        names = [self.pick(names)] if names and self.rng.random() < 0.8 else names
        return self.free(None, **{name: self.pick(options[name]) for name in names})

    def evenly_spaced(self) -> Case:
        """The mean of a numeric feature is then one of its values."""
        case = self.free(self.pick((7, 9, 11)))
        even = np.column_stack([ranks(column) for column in case.X.T])
        return replace(case, X=even)

    def unusual(self) -> Case:
        """With values that are close together, or with a feature that is the same for all points."""
        case = self.any_depth()
        if not all(case.categorical) and self.rng.random() < 0.5:
            return replace(case, X=(case.X * np.where(case.categorical, 1, 0.004)).round(6))
        if not self.rules.repeats or None in self.rules.values("criterion"):
            return case
        place = int(self.rng.integers(2))
        categorical = (*case.categorical[:place], case.categorical[0], *case.categorical[place:])
        return replace(case, X=np.insert(case.X, place, 1, 1), categorical=categorical)

    def weighted(self, case: Case | None = None) -> Case:
        case = case or self.any_depth()
        weights = self.rng.choice([1, 2, 5, 13], len(case.y))
        return replace(case, weights=weights / weights.sum())

    def conflicting(self) -> Case:
        """Some equal points have different labels."""
        case = self.free(int(self.rng.integers(4, 7)))
        case = case.with_rows(self.rng.permutation([*range(len(case.y)), *self.rng.choice(2, 5)]))
        return replace(case, y=self.labels(np.arange(len(case.y))))

    def impure(self) -> Case:
        """Its leaves hold several labels, by whatever means the learner has."""
        settings, rules = self.settings, self.rules
        ways: list[Callable[[], Case]] = [self.shallow] * ("max_depth" in settings)
        ways += [self.small] * any(name in settings for name in ("min_split", "min_leaf", "min_gain"))
        is_fixed = (
            rules.max_depth < 4 or max(rules.most("min_split"), rules.most("min_leaf")) > 2 or rules.min_gain
        )
        return self.pick(
            ways or [self.conflicting if rules.conflicts and rules.repeats and not is_fixed else self.free]
        )()

    def planted(self, depth: int, n: int | None = None) -> Case:
        """The label follows from `depth` of the features, and the others are noise."""
        X, categorical = self.points(n, 2 * depth + 1, two_values=True)
        groups, rows = np.zeros(len(X), int), np.ones(len(X), bool)
        for column in X.T[self.rng.permutation(X.shape[1])[:depth]]:
            rows = rows & (column > np.median(np.unique(column)) - 1e-9 * (len(set(column)) > 1))
            groups += rows
        groups = groups_of(groups)
        return self.case(X, self.labels(groups % 2 if self.is_classification else groups), categorical)

    def xor(self) -> Case:
        """No split of the root gains anything, but two in a row gain all."""
        rows = self.rng.permutation(np.repeat(np.arange(4), self.pick((1, 4 if self.rules.conflicts else 1))))
        is_numeric = self.rules.features in ("numeric", "mixed")
        X = np.column_stack([rows // 2, rows % 2])
        two = (
            self.rng.choice(len(self.rules.labels), 2, replace=False)
            if self.is_classification
            else [1.0, 5.0]
        )
        return self.case(X + 0.0 if is_numeric else X, np.array(two)[X.sum(1) % 2], (not is_numeric,) * 2)

    def pure(self, label: int) -> Case:
        case = self.free(4)
        return replace(case, y=np.full_like(case.y, label))

    def tied(self) -> Case:
        """Few points with few labels, and now and then a feature twice over."""
        X, categorical = self.points(int(self.rng.integers(4, 9)))
        if self.rng.random() < 0.5 and categorical[0] == categorical[-1]:
            X[:, -1] = X[:, 0]
        y = self.labels(groups_of(X))
        y = y if self.is_classification else 3.0 * (y > np.median(y))
        settings = {"max_depth": self.pick(self.rules.depths)} if self.rng.random() < 0.7 else {}
        return self.case(X, y, categorical, **settings)


def groups_of(X: Array) -> Array:
    """Numbers from 0, of which equal points share one."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(repr(point), len(numbers)) for point in X.tolist()])


def those(draw: Callable[[], Case], test: Callable[[Case], object], count: int, tries: int) -> Iterator[Case]:
    """Up to `count` drawn cases that have two labels and pass the test."""
    for _ in range(tries):
        if count and len(set((case := draw()).y.tolist())) > 1 and test(case):
            count -= 1
            yield case
