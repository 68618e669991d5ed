import math

import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    weights = np.full(y.shape[0], 1 / y.shape[0])
    model = []
    for t in range(nt):
        tree = id3tree(X, y, maxdepth, weights)
        agree = np.where(evaltree(tree, X) == y, 1, -1)
        eps = np.sum(weights[agree < 0])
        if eps >= 0.5:
            break
        alpha = 0.5 * math.log((1 - eps) / max(eps, 1e-12))
        model.append((alpha, tree))
        if eps == 0:
            break
        weights = weights * np.exp(-alpha * agree)
        weights /= np.sum(weights)
    return model
