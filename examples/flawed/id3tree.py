# Sample submission by Robin Example, a fictional student.

import math

import numpy as np
from entropysplit import entropysplit


def most_common(y):
    labels, counts = np.unique(y, return_counts=True)
    return labels[np.argmax(counts)]


def id3tree(X, y, maxdepth=math.inf, weights=None):
    if weights is None:
        weights = np.ones(len(y))
    nodes = []

    def grow(X, y, w, depth, parent):
        me = len(nodes)
        nodes.append([most_common(y), 0, 0, 0, 0, parent])
        if depth >= maxdepth or np.all(y == y[0]):
            return me
        split = entropysplit(X, y, w)
        if split is None:
            return me
        feature, cut, _ = split
        left = X[:, feature] <= cut
        right = ~left
        nodes[me][1:3] = feature, cut
        nodes[me][3] = grow(X[left], y[left], w[left], depth + 1, me)
        nodes[me][4] = grow(X[right], y[right], w[right], depth + 1, me)
        return me

    grow(X, y, weights, 0, 0)
    T = np.array(nodes, dtype=float)
    return T.T
