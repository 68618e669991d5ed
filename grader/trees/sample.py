"""Training data, with the definitions by which a node's prediction and split are judged."""

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .criteria import heaviest, squared_loss, total_entropy
from .values import TOLERANCE, Array, is_close


class Sample(ABC):
    """Each point contributes a column of statistics. Summed over a node, they give its cost."""

    label_type: type
    measure: str
    summary: str  # What a node predicts.
    tie: float  # Splits whose costs per unit of weight differ by less are equally good.

    def __init__(self, X: Array, y: Array) -> None:
        self.X, self.y = X, y

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike) -> Sample:
        return cls(np.array(X, float), np.array(y, cls.label_type))

    @abstractmethod
    def statistics(self, weights: Array) -> Array: ...

    @abstractmethod
    def cost(self, totals: Array) -> Array:
        """Impurity times weight. The statistics run along the first axis."""

    @abstractmethod
    def better_prediction(self, prediction: float, totals: list[float], slack: float) -> float | None:
        """What the node should predict, unless `prediction` is right."""

    @cached_property
    def cuts(self) -> list[tuple[int, float]]:
        """One (feature, cut) for each way of parting the points."""
        columns = (sorted(set(column)) for column in self.X.T.tolist())
        return [(j, (a + b) / 2) for j, values in enumerate(columns) for a, b in pairwise(values)]

    @cached_property
    def sides(self) -> Array:
        """Points x sides: whether each point is left of each cut, then whether it is right of each."""
        left = self.X[:, [j for j, _ in self.cuts]] <= np.array([cut for _, cut in self.cuts])
        return np.hstack([left, ~left]).astype(float)

    @cached_property
    def identities(self) -> Array:
        """Two rows of numbers: equal labels share a number in the first, and equal points in the second."""
        ids: dict[object, int] = {}
        keys = (self.y.tolist(), map(tuple, self.X.tolist()))
        return np.array([[ids.setdefault(key, len(ids)) for key in row] for row in keys])

    def uniformity(self, reach: Array) -> Array:
        """For each node: are its labels all equal, and are its points?"""
        first = self.identities[:, reach.argmax(1), None]
        return np.asarray(~((self.identities[:, None] != first) & reach).any(2).T)

    def split_costs(self, reach: Array, statistics: Array) -> Array:
        """Nodes x cuts. A cut that leaves a side empty costs what the node does, which is never less."""
        totals = (statistics[:, None] * reach).reshape(-1, len(self.y)) @ self.sides
        costs = self.cost(totals.reshape(len(statistics), len(reach), 2, -1))
        return np.asarray(costs[:, 0] + costs[:, 1])


class Classes(Sample):
    label_type = int
    measure = "entropy"
    summary = "the heaviest label"
    tie = 1e-8

    @cached_property
    def labels(self) -> list[int]:
        return sorted(set(self.y.tolist()))

    @cached_property
    def membership(self) -> Array:
        return np.asarray(np.array(self.labels)[:, None] == self.y)

    def statistics(self, weights: Array) -> Array:
        return np.asarray(self.membership * weights)

    def cost(self, totals: Array) -> Array:
        return total_entropy(totals)

    def better_prediction(self, prediction: float, totals: list[float], slack: float) -> float | None:
        if prediction in [self.labels[index] for index in heaviest(totals, self.tie + slack)]:
            return None
        return self.labels[totals.index(max(totals))]


class Targets(Sample):
    label_type = float
    measure = "loss"
    summary = "the mean label"
    tie = TOLERANCE

    def statistics(self, weights: Array) -> Array:
        centred = self.y - self.y[0]  # Keeps the squares small.
        return np.asarray(weights * np.array([np.ones(len(centred)), centred, centred**2]))

    def cost(self, totals: Array) -> Array:
        return squared_loss(*totals)

    def better_prediction(self, prediction: float, totals: list[float], slack: float) -> float | None:
        mean = float(self.y[0]) + totals[1] / totals[0]
        return None if is_close(prediction, mean) else mean
