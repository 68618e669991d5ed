import math

import numpy as np
from entropysplit import entropysplit


def most_common_label(y, weights):
    best, best_w = y[0], 0.0
    for c in set(y):
        cw = np.sum(weights[y == c])
        if cw > best_w:
            best, best_w = c, cw
    return best


def helper(T, pos, X, y, weights, maxdepth):
    # fills in column pos, returns the matrix (it may have grown)
    T[0, pos] = most_common_label(y, weights)
    if maxdepth < 1 or np.all(y == y[0]) or np.all(X == X[0]):
        return T
    feature, cut, H = entropysplit(X, y, weights)
    q = T.shape[1]
    kids = np.zeros((6, 2))
    kids[5, :] = pos
    T = np.hstack([T, kids])
    T[1, pos] = feature
    T[2, pos] = cut
    T[3, pos] = q
    T[4, pos] = q + 1
    left = X[:, feature] <= cut
    T = helper(T, q, X[left], y[left], weights[left], maxdepth - 1)
    T = helper(T, q + 1, X[~left], y[~left], weights[~left], maxdepth - 1)
    return T


def id3tree(X, y, maxdepth=math.inf, weights=None):
    if weights is None:
        weights = np.ones(len(y)) / len(y)
    return helper(np.zeros((6, 1)), 0, X, y, weights, maxdepth)
