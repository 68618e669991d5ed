import math
from collections import Counter

import numpy as np
from entropysplit import entropysplit


class TreeBuilder:
    def __init__(self, X, y, weights, limit):
        self.X = X
        self.y = y
        self.weights = weights
        self.limit = limit
        self.matrix = np.zeros((6, 2 * len(y) - 1))
        self.used = 1

    def allocate(self, parent):
        self.matrix[5, self.used] = parent
        self.used += 1
        return self.used - 1

    def label(self, mask):
        counter = Counter()
        for target, weight in zip(self.y[mask], self.weights[mask]):
            counter[target] += weight
        (winner, _), *others = counter.most_common()
        return winner, not others

    def expand(self, column, mask, depth):
        self.matrix[0, column], pure = self.label(mask)
        if pure or depth >= self.limit:
            return
        try:
            feature, cut, _ = entropysplit(self.X[mask], self.y[mask], self.weights[mask])
        except TypeError:  # no split exists
            return
        left, right = self.allocate(column), self.allocate(column)
        self.matrix[1:5, column] = [feature, cut, left, right]
        self.expand(left, mask & (self.X[:, feature] <= cut), depth + 1)
        self.expand(right, mask & (self.X[:, feature] > cut), depth + 1)


def id3tree(X, y, maxdepth=math.inf, weights=None):
    if weights is None:
        weights = np.ones(len(y))
    builder = TreeBuilder(X, y, weights, maxdepth)
    builder.expand(0, np.full(len(y), True), 0)
    return builder.matrix[:, :builder.used]
