"""How each criterion scores a node's candidate splits."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from ...trees.criteria import TINY, entropy, misclassified, squared_loss, total_entropy, total_gini
from ...trees.rules import CLASSIFICATION, Rules
from ...trees.values import Array


@dataclass(frozen=True)
class Candidates:
    """The splits of one node. Each has a row in the arrays, and a child that it lacks has no share."""

    impurity: float  # Of the node.
    children: Array  # The impurity of each child.
    shares: Array  # Each child's part of the node's weight.
    columns: Array  # The values of the split's feature, at the node's points.
    y: Array


def weighted_gain(splits: Candidates) -> Array:
    return np.asarray(splits.impurity - (splits.shares * splits.children).sum(1))


def gain_ratio(splits: Candidates) -> Array:
    return np.asarray(weighted_gain(splits) / entropy(splits.shares.T))


def correlation(splits: Candidates) -> Array:
    return abs(signed_correlation(splits))


def signed_correlation(splits: Candidates) -> Array:
    x, y = splits.columns - splits.columns.mean(1, keepdims=True), splits.y - splits.y.mean()
    return np.asarray(x @ y / (np.sqrt((x**2).sum(1) * (y @ y)) + TINY))


@dataclass(frozen=True)
class Measure:
    name: str
    total: Callable[[Array, Array], Array]  # Impurity times weight, of y under each row of weights.
    gain: Callable[[Candidates], Array] = weighted_gain
    sign: int = 1  # With -1, the lowest gain wins.

    def __call__(self, y: Array, weights: Array) -> float:
        """The impurity of one node."""
        return float(self.total(y, weights[None])[0] / weights.sum())


def _of_counts(total: Callable[[Array], Array], y: Array, weights: Array) -> Array:
    return total((np.arange(y.max() + 1)[:, None] == y) @ weights.T)


def _squared(y: Array, weights: Array) -> Array:
    centred = y - y[0]  # Keeps the squares small.
    return squared_loss(weights.sum(1), weights @ centred, weights @ centred**2)


def _absolute(y: Array, weights: Array) -> Array:
    """Around the median, which is the label that makes it least."""
    return np.asarray((weights @ abs(y[:, None] - y)).min(1))


MEASURES = {
    "entropy": Measure("entropy", partial(_of_counts, total_entropy)),
    "gini": Measure("Gini impurity", partial(_of_counts, total_gini)),
    "misclassification": Measure("misclassification rate", partial(_of_counts, misclassified)),
    "gain ratio": Measure("gain ratio", partial(_of_counts, total_entropy), gain_ratio),
    "squared error": Measure("squared error", _squared),
    "absolute error": Measure("absolute error", _absolute),
    "correlation": Measure("correlation", _squared, correlation),
}


def measure_of(rules: Rules) -> Measure | None:
    """Of one reading. None if any split will do."""
    if rules.criterion is None or isinstance(rules.criterion, Measure):
        return rules.criterion
    if isinstance(rules.criterion, str):
        return MEASURES[rules.criterion]
    return _own(rules.criterion, rules.labels if rules.task == CLASSIFICATION else None)


@cache
def _own(impurity: Callable[..., float], labels: tuple[Any, ...] | None) -> Measure:
    """A course's function of the labels, and of their weights if it takes them."""
    arity = min(len(inspect.signature(impurity).parameters), 2)

    def total(y: Array, weights: Array) -> Array:
        y = np.array(labels)[y] if labels else y
        nodes = ((y[row > 0], row[row > 0]) for row in weights)
        return np.array([impurity(*node[:arity]) * node[1].sum() if node[1].size else 0 for node in nodes])

    return Measure("the course's criterion", total)
