import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    w = np.ones(len(X)) / len(X)
    result = []
    for i in range(nt):
        tree = id3tree(X, y, maxdepth, w)
        predictions = evaltree(tree, X)
        err = np.sum(w[predictions != y])
        if err == 0:
            result.append((10.0, tree))
            return result
        if err >= 0.5:
            return result
        alpha = np.log((1 - err) / err) / 2
        result.append((alpha, tree))
        w = w.copy()
        w[predictions != y] *= np.exp(alpha)
        w[predictions == y] *= np.exp(-alpha)
        w = w / np.sum(w)
    return result
