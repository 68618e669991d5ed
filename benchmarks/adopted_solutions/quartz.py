"""Level by level: each point carries its path, and a dict maps paths to tests."""
import itertools
from collections import defaultdict

import numpy as np


def weight_by_label(y, weights):
    d = defaultdict(float)
    for pair in zip(y.tolist(), weights.tolist()):
        d[pair[0]] += pair[1]
    return d


def gini(y, weights):
    masses = weight_by_label(y, weights).values()
    return 2 * sum(a * b for a, b in itertools.combinations(masses, 2)) / sum(masses) ** 2


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split

    def _choose(self, X, y, w):
        scores = {}
        for j in range(X.shape[1]):
            for v in set(X[:, j].tolist()) - {X[:, j].min()}:
                up = X[:, j] >= v
                scores[j, v] = w.dot(up) * gini(y[up], w[up]) + w.dot(~up) * gini(y[~up], w[~up])
        return min(scores, key=scores.get) if scores else None

    def fit(self, X, y, weights=None):
        w = np.ones(len(y)) if weights is None else weights
        self.plan = {}
        level = {"": list(range(len(y)))}
        for depth in itertools.count():
            following = defaultdict(list)
            for path, ids in level.items():
                votes = weight_by_label(y[ids], w[ids])
                stop = len(votes) < 2 or len(ids) < self.min_samples_split or depth == self.max_depth
                test = None if stop else self._choose(X[ids], y[ids], w[ids])
                self.plan[path] = test or sorted(votes, key=votes.get)[-1]
                for i in ids if test else []:
                    following[path + ("R" if X[i, test[0]] >= test[1] else "L")].append(i)
            if not following:
                return self
            level = following

    def _one(self, x):
        path = ""
        while type(self.plan[path]) is tuple:
            j, v = self.plan[path]
            path += "R" if x[j] >= v else "L"
        return self.plan[path]

    def predict(self, X):
        return np.apply_along_axis(self._one, 1, X)


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.n_rounds = n_rounds
        self.max_depth = max_depth

    def fit(self, X, y):
        self.history = []
        u = np.ones(len(y)) / len(y)
        for _ in range(self.n_rounds):
            g = DecisionTree(self.max_depth).fit(X, y, u)
            off = g.predict(X) != y
            scale = np.sqrt(u[~off].sum() / (u[off].sum() or 1e-9))
            u = u * scale ** (2 * off - 1)
            u /= u.sum()
            self.history.append((g, np.log(scale)))
        return self

    def predict(self, X):
        signs = np.sign(sum(alpha * (g.predict(X) * 2 - 1) for g, alpha in self.history))
        return np.maximum(signs, 0).astype(int)
