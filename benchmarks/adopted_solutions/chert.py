"""Nested dicts, and functions outside the classes."""
import numpy as np


def gini(y, weights):
    impurity = 1.0
    for c in np.unique(y):
        impurity -= (np.sum(weights[y == c]) / np.sum(weights)) ** 2
    return impurity


def majority(y, w):
    classes = np.unique(y)
    return classes[np.argmax([np.sum(w[y == c]) for c in classes])]


def find_split(X, y, w):
    best = {"score": float("inf")}
    for col in range(X.shape[1]):
        vals = np.unique(X[:, col])
        for i in range(1, len(vals)):
            thr = (vals[i - 1] + vals[i]) / 2
            l, r = np.where(X[:, col] < thr)[0], np.where(X[:, col] >= thr)[0]
            score = (np.sum(w[l]) * gini(y[l], w[l]) + np.sum(w[r]) * gini(y[r], w[r])) / np.sum(w)
            if score <= best["score"]:
                best = {"score": score, "col": col, "thr": thr, "l": l, "r": r}
    return best


def grow(X, y, w, levels, min_size):
    if levels == 0 or len(y) < min_size or np.all(y == y[0]):
        return {"class": majority(y, w)}
    node = find_split(X, y, w)
    if "col" not in node:
        return {"class": majority(y, w)}
    for side in "lr":
        idx = node[side]
        node[side] = grow(X[idx], y[idx], w[idx], levels - 1, min_size)
    return node


def classify(node, row):
    if "class" in node:
        return node["class"]
    return classify(node["l" if row[node["col"]] < node["thr"] else "r"], row)


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split

    def fit(self, X, y, weights=None):
        w = np.ones(X.shape[0]) if weights is None else weights
        self.tree = grow(X, y, w, -1 if self.max_depth is None else self.max_depth, self.min_samples_split)
        return self

    def predict(self, X):
        return np.array([classify(self.tree, row) for row in X])


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.n_rounds = n_rounds
        self.max_depth = max_depth

    def fit(self, X, y):
        self.models = []
        w = np.ones(len(y))
        for _ in range(self.n_rounds):
            clf = DecisionTree(max_depth=self.max_depth).fit(X, y, weights=w)
            wrong = clf.predict(X) != y
            err = np.average(wrong, weights=w)
            say = np.log((1 - err + 1e-12) / (err + 1e-12))
            w = w * np.exp(say * wrong)
            self.models.append({"clf": clf, "say": say})
        return self

    def predict(self, X):
        votes = np.zeros((len(X), 2))
        for m in self.models:
            votes[np.arange(len(X)), m["clf"].predict(X)] += m["say"]
        return votes.argmax(axis=1)
