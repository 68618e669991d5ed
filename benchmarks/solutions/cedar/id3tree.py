import math

import numpy as np
from entropysplit import entropysplit


def id3tree(X, y, maxdepth=math.inf, weights=None):
    n, d = X.shape
    if weights is None:
        weights = np.ones(n) / n

    # find the majority label
    best_label = None
    best_weight = -1
    for label in np.unique(y):
        total = 0
        for i in range(n):
            if y[i] == label:
                total = total + weights[i]
        if total > best_weight:
            best_weight = total
            best_label = label

    root = np.zeros((6, 1))
    root[0, 0] = best_label
    if maxdepth == 0:
        return root
    if len(np.unique(y)) == 1:
        return root
    if len(np.unique(X, axis=0)) == 1:
        return root

    feature, cut, entropy = entropysplit(X, y, weights)
    li = np.where(X[:, feature] <= cut)[0]
    ri = np.where(X[:, feature] > cut)[0]
    TL = id3tree(X[li], y[li], maxdepth - 1, weights[li])
    TR = id3tree(X[ri], y[ri], maxdepth - 1, weights[ri])

    # move the indices of the subtrees
    size_left = TL.shape[1]
    for j in range(size_left):
        if TL[3, j] != 0:
            TL[3, j] += 1
            TL[4, j] += 1
        if j > 0:
            TL[5, j] += 1
    for j in range(TR.shape[1]):
        if TR[3, j] != 0:
            TR[3, j] += 1 + size_left
            TR[4, j] += 1 + size_left
        if j > 0:
            TR[5, j] += 1 + size_left
    root[1, 0] = feature
    root[2, 0] = cut
    root[3, 0] = 1
    root[4, 0] = 1 + size_left
    return np.hstack((root, TL, TR))
