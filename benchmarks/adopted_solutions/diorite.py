"""Lists alone, with a sweep that moves one point at a time."""
from math import exp, log

import numpy as np


def impurity(totals):
    whole = sum(totals.values())
    return 1 - sum(t * t for t in totals.values()) / (whole * whole)


def totals_of(pairs):
    totals = {}
    for label, weight in pairs:
        totals[label] = totals.get(label, 0) + weight
    return totals


def gini(y, weights):
    return impurity(totals_of(zip(y, weights)))


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.max_depth, self.min_samples_split = max_depth, min_samples_split

    def fit(self, X, y, weights=None):
        weights = [1] * len(y) if weights is None else list(weights)
        self.root = self.split(list(zip(X.tolist(), y.tolist(), weights)), 1)
        return self

    def split(self, points, level):
        totals = totals_of(p[1:] for p in points)
        too_deep = self.max_depth is not None and level > self.max_depth
        options = []
        if len(totals) > 1 and len(points) >= self.min_samples_split and not too_deep:
            for f in range(len(points[0][0])):
                points.sort(key=lambda p: p[0][f])
                below, above = dict.fromkeys(totals, 0), dict(totals)
                for (x, label, weight), (after, _, _) in zip(points, points[1:]):
                    below[label] += weight
                    above[label] -= weight
                    if x[f] != after[f]:
                        cost = sum(below.values()) * impurity(below) + sum(above.values()) * impurity(above)
                        options.append((cost, f, after[f]))
        if not options:
            return [max(totals, key=totals.get)]
        _, f, value = min(options)
        yes = [p for p in points if p[0][f] >= value]
        no = [p for p in points if p[0][f] < value]
        return [f, value, self.split(no, level + 1), self.split(yes, level + 1)]

    def predict(self, X):
        labels = []
        for x in X.tolist():
            node = self.root
            while len(node) > 1:
                node = node[2 + (x[node[0]] >= node[1])]
            labels += node
        return np.array(labels)


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.n_rounds, self.max_depth = n_rounds, max_depth

    def fit(self, X, y):
        self.committee = []
        D = [1 / len(y)] * len(y)
        while len(self.committee) < self.n_rounds:
            member = DecisionTree(self.max_depth).fit(X, y, D)
            hits = (member.predict(X) == y).tolist()
            if all(hits):
                self.committee.append((1e6, member))
                break
            e = sum(d for d, hit in zip(D, hits) if not hit)
            a = log(1 / e - 1) / 2
            D = [d * exp(-a if hit else a) for d, hit in zip(D, hits)]
            Z = sum(D)
            D = [d / Z for d in D]
            self.committee.append((a, member))
        return self

    def predict(self, X):
        ballots = [[a if p else -a for p in member.predict(X)] for a, member in self.committee]
        return np.array([int(sum(column) > 0) for column in zip(*ballots)])
