"""Frozen dataclasses, type hints and generators."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Iterator

import numpy as np


def gini(y: np.ndarray, weights: np.ndarray) -> float:
    shares = (weights[y == label].sum() / weights.sum() for label in set(y.tolist()))
    return sum(share * (1 - share) for share in shares)


@dataclass(frozen=True)
class Sample:
    X: np.ndarray
    y: np.ndarray
    w: np.ndarray

    def __getitem__(self, mask: np.ndarray) -> Sample:
        return Sample(self.X[mask], self.y[mask], self.w[mask])

    @property
    def risk(self) -> float:
        return self.w.sum() * gini(self.y, self.w)

    def questions(self) -> Iterator[Question]:
        for feature, column in enumerate(self.X.T):
            levels = sorted(set(column))
            yield from (Question(feature, (a + b) / 2) for a, b in zip(levels, levels[1:]))


@dataclass(frozen=True)
class Question:
    feature: int
    cut: float

    def divide(self, sample: Sample) -> tuple[Sample, Sample]:
        mask = sample.X[:, self.feature] <= self.cut
        return sample[mask], sample[~mask]


@dataclass(frozen=True)
class Leaf:
    label: int

    def decide(self, x: np.ndarray) -> int:
        return self.label


@dataclass(frozen=True)
class Branch:
    question: Question
    yes: Leaf | Branch
    no: Leaf | Branch

    def decide(self, x: np.ndarray) -> int:
        return (self.yes if x[self.question.feature] <= self.question.cut else self.no).decide(x)


@dataclass
class DecisionTree:
    max_depth: int | None = None
    min_samples_split: int = 2

    def fit(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None) -> DecisionTree:
        self._root = self._induce(Sample(X, y, np.ones(len(y)) if weights is None else weights))
        return self

    def _induce(self, sample: Sample, depth: int = 0) -> Leaf | Branch:
        labels = set(sample.y.tolist())
        may_split = depth != self.max_depth and len(sample.y) >= self.min_samples_split and len(labels) > 1
        questions = sample.questions() if may_split else ()
        best = min(questions, key=lambda q: sum(part.risk for part in q.divide(sample)), default=None)
        if best is None:
            return Leaf(max(labels, key=lambda label: sample.w[sample.y == label].sum()))
        return Branch(best, *(self._induce(part, depth + 1) for part in best.divide(sample)))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.fromiter(map(self._root.decide, X), dtype=int)


@dataclass
class AdaBoost:
    n_rounds: int = 50
    max_depth: int = 1

    def _rounds(self, X: np.ndarray, y: np.ndarray) -> Iterator[tuple[float, DecisionTree]]:
        w = np.repeat(1 / len(y), len(y))
        for _ in range(self.n_rounds):
            tree = DecisionTree(self.max_depth).fit(X, y, w)
            margin = np.where(tree.predict(X) == y, 1, -1)
            error = w[margin < 0].sum() + 1e-12
            alpha = 0.5 * (np.log1p(-error) - np.log(error))
            yield alpha, tree
            w = w * np.exp(-alpha * margin)
            w = w / w.sum()

    def fit(self, X: np.ndarray, y: np.ndarray) -> AdaBoost:
        self._ensemble = list(self._rounds(X, y))
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.greater(sum(a * (2 * t.predict(X) - 1) for a, t in self._ensemble), 0).astype(int)
