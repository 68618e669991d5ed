"""Cumulative sums over sorted columns, and parallel arrays for the nodes."""
import numpy as np


def gini(y, weights):
    p = np.bincount(y, weights=weights) / np.sum(weights)
    return float(p @ (1 - p))


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.max_depth = np.inf if max_depth is None else max_depth
        self.min_samples_split = min_samples_split

    def fit(self, X, y, weights=None):
        mass = np.eye(y.max() + 1)[y] * (1 if weights is None else weights[:, None])
        self.feature, self.threshold, self.children, self.value = [], [], [], []
        self._add(X, mass, 0)
        return self

    def _add(self, X, mass, depth):
        i, total = len(self.value), mass.sum(0)
        self.value.append(total.argmax())
        self.feature.append(0)
        self.threshold.append(0.0)
        self.children.append([i, i])
        if depth >= self.max_depth or len(X) < max(2, self.min_samples_split) or np.count_nonzero(total) < 2:
            return i
        order = np.argsort(X, axis=0)
        values = np.take_along_axis(X, order, axis=0)
        left = np.cumsum(mass[order], axis=0)[:-1]
        right = np.cumsum(mass[order][::-1], axis=0)[::-1][1:]
        purity = (left**2).sum(2) / left.sum(2) + (right**2).sum(2) / right.sum(2)
        purity[values[1:] == values[:-1]] = -1
        k, j = np.unravel_index(purity.argmax(), purity.shape)
        if purity[k, j] >= 0:
            self.feature[i], self.threshold[i] = j, (values[k, j] + values[k + 1, j]) / 2
            low = X[:, j] < self.threshold[i]
            self.children[i] = [self._add(X[side], mass[side], depth + 1) for side in (low, ~low)]
        return i

    def predict(self, X):
        feature, threshold, children = map(np.array, (self.feature, self.threshold, self.children))
        at = np.zeros(len(X), int)
        while True:
            step = children[at, (X[np.arange(len(X)), feature[at]] >= threshold[at]).astype(int)]
            if (step == at).all():
                return np.array(self.value)[at]
            at = step


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.n_rounds = n_rounds
        self.max_depth = max_depth

    def fit(self, X, y):
        margin, sign = np.zeros(len(y)), 2 * y - 1
        self.estimators, self.alpha = [], np.zeros(self.n_rounds)
        for m in range(self.n_rounds):
            w = np.exp(margin.min() - margin)
            w /= w.sum()
            self.estimators.append(DecisionTree(self.max_depth).fit(X, y, w))
            agree = sign * (2 * self.estimators[m].predict(X) - 1)
            self.alpha[m] = np.arctanh(np.clip(w @ agree, -1 + 1e-12, 1 - 1e-12))
            margin += self.alpha[m] * agree
        return self

    def predict(self, X):
        H = np.stack([tree.predict(X) for tree in self.estimators])
        return (self.alpha @ (2 * H - 1) > 0).astype(int)
