"""Each node is itself a DecisionTree, which predicts by masks."""
import numpy as np


def gini(y, weights):
    if len(y) == 0:
        return 0.0
    _, inverse = np.unique(y, return_inverse=True)
    probs = np.bincount(inverse, weights) / weights.sum()
    return 1.0 - np.square(probs).sum()


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split

    def weighted_impurity(self, column, y, weights, thresh):
        above = column > thresh
        return np.average(
            [gini(y[above], weights[above]), gini(y[~above], weights[~above])],
            weights=[weights[above].sum(), weights[~above].sum()],
        )

    def fit(self, X, y, weights=None):
        if weights is None:
            weights = np.full(y.shape, 1.0)
        self.pred = np.argmax(np.bincount(y, weights=weights))
        self.rule = None
        if self.max_depth == 0 or y.size < self.min_samples_split or np.unique(y).size == 1:
            return self
        rules = [(idx, thresh) for idx in range(X.shape[1]) for thresh in np.unique(X[:, idx])[:-1]]
        if rules:
            self.rule = min(rules, key=lambda r: self.weighted_impurity(X[:, r[0]], y, weights, r[1]))
            above = X[:, self.rule[0]] > self.rule[1]
            depth = None if self.max_depth is None else self.max_depth - 1
            self.lo = DecisionTree(depth, self.min_samples_split).fit(X[~above], y[~above], weights[~above])
            self.hi = DecisionTree(depth, self.min_samples_split).fit(X[above], y[above], weights[above])
        return self

    def predict(self, X):
        yhat = np.full(X.shape[0], self.pred)
        if self.rule is not None:
            above = X[:, self.rule[0]] > self.rule[1]
            yhat[above] = self.hi.predict(X[above])
            yhat[~above] = self.lo.predict(X[~above])
        return yhat


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.n_rounds = n_rounds
        self.max_depth = max_depth

    def fit(self, X, y):
        self.learners = [DecisionTree(self.max_depth) for _ in range(self.n_rounds)]
        self.betas = []
        w = np.full(y.shape, 1 / y.size)
        for learner in self.learners:
            correct = learner.fit(X, y, w).predict(X) == y
            err = np.clip(w[~correct].sum(), 1e-15, None)
            self.betas.append(err / (1 - err))
            w = np.where(correct, w * self.betas[-1], w)
            w = w / w.sum()
        return self

    def predict(self, X):
        says = -np.log(self.betas)
        for_one = sum(s * learner.predict(X) for s, learner in zip(says, self.learners))
        return (for_one >= says.sum() / 2).astype(int)
