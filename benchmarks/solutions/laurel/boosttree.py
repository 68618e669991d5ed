import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    weights = np.ones(len(y)) / len(y)
    BDT = []
    for i in range(nt):
        T = id3tree(X, y, maxdepth, weights)
        preds = evaltree(T, X)
        err = np.sum(weights * (preds != y))
        if err >= 0.5:
            break
        alpha = 0.5 * np.log((1 - err + 1e-10) / (err + 1e-10))
        BDT.append((alpha, T))
        if err == 0:
            break
        weights = weights * np.exp(alpha * np.where(preds != y, 1, -1))
        weights = weights / np.sum(weights)
    return BDT
