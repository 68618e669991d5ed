"""Breadth first, with a queue and nodes numbered as in a heap."""
from collections import deque

import numpy as np


def gini(y, weights):
    sums = np.zeros(max(y) + 1)
    np.add.at(sums, y, weights)
    return 1 - sums.dot(sums) / sums.sum() ** 2


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split

    def fit(self, X, y, weights=None):
        n, d = X.shape
        weights = np.ones(n) if weights is None else np.asarray(weights)
        self.tests, self.labels = {}, {}
        queue = deque([(1, np.arange(n))])
        while queue:
            k, rows = queue.popleft()
            sums = np.bincount(y[rows], weights[rows])
            self.labels[k] = np.flatnonzero(sums == sums.max())[-1]
            if k.bit_length() - 1 == self.max_depth or len(rows) < self.min_samples_split:
                continue
            if y[rows].min() == y[rows].max():
                continue
            lowest = None
            for j in reversed(range(d)):
                order = rows[np.argsort(X[rows, j], kind="stable")]
                for i in np.flatnonzero(np.diff(X[order, j])) + 1:
                    a, b = order[:i], order[i:]
                    loss = weights[a].sum() * gini(y[a], weights[a]) + weights[b].sum() * gini(y[b], weights[b])
                    if lowest is None or loss < lowest[0]:
                        lowest = loss, j, a, b
            if lowest:
                _, j, a, b = lowest
                self.tests[k] = j, 0.5 * (X[a[-1], j] + X[b[0], j])
                queue.extend([(2 * k, a), (2 * k + 1, b)])
        return self

    def predict(self, X):
        result = np.empty(len(X), dtype=int)
        for i in range(len(X)):
            k = 1
            while k in self.tests:
                j, t = self.tests[k]
                k = 2 * k + int(X[i, j] > t)
            result[i] = self.labels[k]
        return result


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.n_rounds = n_rounds
        self.max_depth = max_depth

    def fit(self, X, y):
        self.stages = {}
        dist = np.ones(len(y)) / len(y)
        for _ in range(self.n_rounds):
            h = DecisionTree(self.max_depth).fit(X, y, dist)
            bad = h.predict(X) != y
            error = dist.dot(bad)
            self.stages[h] = 0.5 * np.log((1 - error) / max(error, 1e-16))
            if not bad.any():
                break
            # The missed points get half of all weight.
            dist = np.where(bad, dist / (2 * error), dist / (2 * (1 - error)))
        return self

    def predict(self, X):
        total = np.sum([alpha * (h.predict(X) - 0.5) for h, alpha in self.stages.items()], axis=0)
        return 1 * (total > 0)
