import math

import numpy as np
from entropysplit import entropysplit


def shift(subtree, offset):
    moved = subtree.copy()
    moved[3:5] = np.where(subtree[3:5] > 0, subtree[3:5] + offset, 0)
    moved[5, 1:] += offset
    return moved


def id3tree(X, y, maxdepth=math.inf, weights=None):
    weights = np.ones(y.shape[0]) if weights is None else weights
    values, codes = np.unique(y, return_inverse=True)
    mass = np.zeros(values.shape[0])
    np.add.at(mass, codes, weights)
    label = values[np.argmax(mass)]

    split = None
    if maxdepth > 0 and values.shape[0] > 1:
        split = entropysplit(X, y, weights)
    if split is None:
        return np.array([label, 0, 0, 0, 0, 0], dtype=float).reshape(6, 1)

    dim, value, _ = split
    lower = X[:, dim] <= value
    a, b = (id3tree(X[part], y[part], maxdepth - 1, weights[part]) for part in (lower, ~lower))
    top = np.array([label, dim, value, 1, a.shape[1] + 1, 0])
    return np.c_[top, shift(a, 1), shift(b, a.shape[1] + 1)]
