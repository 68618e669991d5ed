"""The tree is a list of boxes, each with its label."""
import numpy as np


def gini(y, weights):
    return 1 - np.linalg.norm(np.bincount(y, weights / np.sum(weights))) ** 2


def best_cut(column, y, w):
    """From a histogram of the weight by value and class."""
    levels, rank = np.unique(column, return_inverse=True)
    if len(levels) == 1:
        return np.inf, None
    hist = np.zeros((len(levels), y.max() + 1))
    np.add.at(hist, (rank, y), w)
    costs = []
    for k in range(1, len(levels)):
        sides = hist[:k].sum(axis=0), hist[k:].sum(axis=0)
        costs.append(sum(s.sum() * gini(np.arange(len(s)), s) for s in sides))
    k = int(np.argmin(costs))
    return costs[k], levels[k : k + 2].mean()


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split

    def fit(self, X, y, weights=None):
        w = np.ones(len(y)) if weights is None else weights
        edge = np.full(X.shape[1], np.inf)
        self.boxes, stack = [], [(-edge, edge, 0)]
        while stack:
            lo, hi, depth = stack.pop()
            inside = ((X > lo) & (X <= hi)).all(axis=1)
            Xs, ys, ws = X[inside], y[inside], w[inside]
            cut = None
            if np.ptp(ys) and len(ys) >= self.min_samples_split and depth != self.max_depth:
                cuts = [best_cut(column, ys, ws) for column in Xs.T]
                j = int(np.argmin([cost for cost, _ in cuts]))
                cut = cuts[j][1]
            if cut is None:
                self.boxes.append((lo, hi, np.bincount(ys, ws).argmax()))
                continue
            top, bottom = hi.copy(), lo.copy()
            top[j] = bottom[j] = cut
            stack += [(lo, top, depth + 1), (bottom, hi, depth + 1)]
        return self

    def predict(self, X):
        return sum(label * ((X > lo) & (X <= hi)).all(axis=1) for lo, hi, label in self.boxes)


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.n_rounds = n_rounds
        self.max_depth = max_depth

    def fit(self, X, y):
        log_w, self.weak = np.zeros(len(y)), []
        for _ in range(self.n_rounds):
            w = np.exp(log_w - np.logaddexp.reduce(log_w))
            tree = DecisionTree(self.max_depth).fit(X, y, w)
            miss = tree.predict(X) ^ y
            err = max(w @ miss, np.finfo(float).eps)
            self.weak.append((np.log(1 - err) - np.log(err), tree))
            log_w += self.weak[-1][0] * miss
        return self

    def predict(self, X):
        return np.argmax([sum(c * (t.predict(X) == k) for c, t in self.weak) for k in (0, 1)], axis=0)
