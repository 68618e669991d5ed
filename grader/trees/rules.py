"""What makes a greedily grown tree right, as data. Courses differ in these rules, and so do mistakes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from itertools import product
from typing import Any

CLASSIFICATION, REGRESSION = "classification", "regression"
TASKS = {
    **dict.fromkeys(["entropy", "gini", "misclassification", "gain ratio"], CLASSIFICATION),
    **dict.fromkeys(["squared error", "absolute error", "correlation"], REGRESSION),
}
# Rules that hold for a whole tree. Left free, any one of these values must explain it.
READINGS: dict[str, tuple[Any, ...]] = {
    "branches": ("each value", "one value", "subsets"),
    "depth_from": (0, 1, -1),
    "small_nodes": ("below", "up to"),
    "small_leaves": ("skip", "stop"),
}
VALUES: dict[str, tuple[Any, ...]] = {
    **{name: (*values, None) for name, values in READINGS.items()},
    "criterion": (*TASKS, None),
    "task": (CLASSIFICATION, REGRESSION),
    "features": ("numeric", "binary", "categorical", "mixed"),
    "unseen": ("node", None),
    "threshold": ("best", "midpoint", "median", "mean", None),
    "leaf": ("mean", "median", None),
    "zero_gain": ("stop", "split", None),
    "tied_features": ("first", "last", "most values", None),
    "tied_cuts": ("lowest", "highest", None),
    "tied_labels": ("lowest", "highest", None),
}
FUNCTIONS = ("criterion", "threshold", "leaf")  # These rules may also be given as code.


def usual_leaf(criterion: Any) -> str:
    """In regression: what the criterion measures the error of."""
    return "median" if criterion == "absolute error" else "mean"


class Stop(Enum):
    """Why a node must be a leaf, whatever its splits would gain."""

    DEPTH = "it is at the depth limit"
    PURE = "its labels are all equal"
    ONE_POINT = "its points are all equal"
    SIZE = "it is too small to split"


@dataclass(frozen=True)
class Rules:
    """None leaves a rule free, and a tuple allows any of its values. See docs/homework.md."""

    criterion: Any = "entropy"
    task: Any = None  # It follows from a named criterion.
    labels: tuple[Any, ...] = (0, 1)
    features: str = "numeric"
    branches: Any = "each value"
    unseen: Any = None
    threshold: Any = "best"
    leaf: Any = None  # In regression. By default, the criterion's `usual_leaf`.
    depth_from: Any = 0
    small_nodes: Any = "below"
    small_leaves: Any = "skip"
    zero_gain: Any = None
    tied_features: Any = None
    tied_cuts: Any = None
    tied_labels: Any = None
    # The limits. A learner that has one as a setting gets each case's own.
    max_depth: float = math.inf
    min_split: Any = 1
    min_leaf: Any = 1
    min_gain: float = 0
    # What cases may hold.
    depths: tuple[int, ...] = (1, 2, 3)
    conflicts: bool = True  # Equal points, even with different labels.
    pure: bool = True  # Only one label.
    repeats: bool = True  # A numeric feature with the same value twice.

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, list | range):
                object.__setattr__(self, name, tuple(value))
        if self.task is None:
            object.__setattr__(self, "task", self._task_of_criterion())
        for name, known in VALUES.items():
            for value in self.values(name):
                if not (value in known or (name in FUNCTIONS and callable(value))):
                    raise ValueError(
                        f"{name} cannot be {value!r}. Choose from: {', '.join(map(repr, known))}."
                    )
        if any(TASKS.get(each, self.task) != self.task for each in self.values("criterion")):
            raise ValueError(f"Every criterion must be one for {self.task}.")
        if len(set(self.labels)) != len(self.labels) or len(self.labels) < 2:
            raise ValueError("labels must list two or more different classes, such as (0, 1).")

    def _task_of_criterion(self) -> str:
        if named := [TASKS[each] for each in self.values("criterion") if each in TASKS]:
            return named[0]
        if isinstance(self.criterion, str):
            return CLASSIFICATION  # Its spelling is the fault to report.
        raise ValueError(f"With this criterion, also give task={CLASSIFICATION!r} or {REGRESSION!r}.")

    def values(self, name: str) -> tuple[Any, ...]:
        """Those that one rule allows."""
        value = getattr(self, name)
        if value is None and name in READINGS:
            return READINGS[name]
        return value if isinstance(value, tuple) else (value,)

    def most(self, name: str) -> float:
        """The highest value of a limit."""
        return float(max(self.values(name)))

    def readings(self) -> Iterator[Rules]:
        """The same rules with one value each, in every way that can matter."""
        moot = {
            "branches": self.features not in ("categorical", "mixed"),
            "depth_from": self.max_depth == math.inf,
            "small_leaves": self.most("min_leaf") <= 1,
        }
        names = *VALUES, "min_split", "min_leaf"
        options = {name: self.values(name)[: 1 if moot.get(name) else None] for name in names}
        unsettled = {name: values for name, values in options.items() if values != (getattr(self, name),)}
        for values in product(*unsettled.values()):
            yield replace(self, **dict(zip(unsettled, values, strict=True))) if unsettled else self

    def stop(self, depth: int, is_pure: bool, is_one_point: bool, size: float = math.inf) -> Stop | None:
        """Of one reading. The root has depth 0."""
        if depth + self.depth_from >= self.max_depth:
            return Stop.DEPTH
        if is_pure or is_one_point:
            return Stop.PURE if is_pure else Stop.ONE_POINT
        return Stop.SIZE if size < self.min_split + (self.small_nodes == "up to") else None
