"""Node objects, Counter and plain loops."""
from collections import Counter
import math

import numpy as np


def tally(y, weights):
    counts = Counter()
    for label, weight in zip(y, weights):
        counts[label] += weight
    return counts


def gini(y, weights):
    counts = tally(y, weights)
    total = sum(counts.values())
    return 1 - sum((count / total) ** 2 for count in counts.values())


class Node:
    def __init__(self, label):
        self.label = label
        self.feature = self.threshold = self.left = self.right = None


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split

    def fit(self, X, y, weights=None):
        if weights is None:
            weights = np.ones(len(y)) / len(y)
        self.root = self.build(X, y, weights, 0)
        return self

    def build(self, X, y, weights, depth):
        counts = tally(y, weights)
        node = Node(counts.most_common(1)[0][0])
        if len(counts) == 1 or len(y) < self.min_samples_split or depth == self.max_depth:
            return node
        best_gain = -1
        parent = gini(y, weights)
        for j in range(X.shape[1]):
            for t in sorted(set(X[:, j]))[:-1]:
                mask = X[:, j] <= t
                p = weights[mask].sum() / weights.sum()
                gain = parent - p * gini(y[mask], weights[mask]) - (1 - p) * gini(y[~mask], weights[~mask])
                if gain > best_gain:
                    best_gain, node.feature, node.threshold = gain, j, t
        if node.feature is not None:
            mask = X[:, node.feature] <= node.threshold
            node.left = self.build(X[mask], y[mask], weights[mask], depth + 1)
            node.right = self.build(X[~mask], y[~mask], weights[~mask], depth + 1)
        return node

    def predict(self, X):
        out = []
        for x in X:
            node = self.root
            while node.left is not None:
                node = node.left if x[node.feature] <= node.threshold else node.right
            out.append(node.label)
        return np.array(out)


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.n_rounds = n_rounds
        self.max_depth = max_depth

    def fit(self, X, y):
        self.trees, self.alphas = [], []
        w = np.ones(len(y)) / len(y)
        for t in range(self.n_rounds):
            tree = DecisionTree(self.max_depth).fit(X, y, w)
            h = tree.predict(X)
            eps = sum(w[i] for i in range(len(y)) if h[i] != y[i])
            if eps == 0:
                self.trees, self.alphas = [tree], [1.0]
                break
            alpha = 0.5 * math.log((1 - eps) / eps)
            for i in range(len(y)):
                w[i] *= math.exp(alpha if h[i] != y[i] else -alpha)
            w = w / w.sum()
            self.trees.append(tree)
            self.alphas.append(alpha)
        return self

    def predict(self, X):
        score = np.zeros(len(X))
        for alpha, tree in zip(self.alphas, self.trees):
            score += alpha * np.where(tree.predict(X) == 1, 1, -1)
        return np.where(score >= 0, 1, 0)
