"""The model is a closure, and all cuts of a column are scored by one matrix product."""
import numpy as np


def gini(y, weights):
    p = weights / weights.sum()
    return float(p @ (y[:, None] != y[None, :]) @ p)


def learn(X, y, w, depth_left, min_split):
    classes = np.unique(y)
    W = (y[:, None] == classes) * w[:, None]
    label = classes[W.sum(0).argmax()]
    found = []
    if len(classes) > 1 and len(y) >= min_split and depth_left > 0:
        for f, col in enumerate(X.T):
            cuts = np.unique(col)[1:]
            if cuts.size:
                under = col < cuts[:, None]
                loss = sum(S.sum(1) - (S * S).sum(1) / S.sum(1) for S in (under @ W, ~under @ W))
                found.append((loss.min(), f, cuts[loss.argmin()]))
    if not found:
        return lambda Z: np.full(len(Z), label)
    _, f, cut = min(found)
    m = X[:, f] < cut
    left, right = (learn(X[s], y[s], w[s], depth_left - 1, min_split) for s in (m, ~m))
    return lambda Z: np.where(Z[:, f] < cut, left(Z), right(Z))


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.limits = float("inf") if max_depth is None else max_depth, min_samples_split

    def fit(self, X, y, weights=None):
        self.f = learn(X, y, np.ones(len(X)) if weights is None else weights, *self.limits)
        return self

    def predict(self, X):
        return self.f(X)


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.T, self.depth = n_rounds, max_depth

    def fit(self, X, y):
        def plus(F, a, h):
            return lambda Z: F(Z) + a * (2 * h.predict(Z) - 1)

        self.F, w = lambda Z: 0, np.ones(len(X))
        for _ in range(self.T):
            h = DecisionTree(self.depth).fit(X, y, w / w.sum())
            ok = h.predict(X) == y
            a = 20 if ok.all() else np.log(w[ok].sum() / w[~ok].sum()) / 2
            self.F = plus(self.F, a, h)
            w[~ok] *= np.exp(2 * a)
        return self

    def predict(self, X):
        return (self.F(X) > 0) + 0
