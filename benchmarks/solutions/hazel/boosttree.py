import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    n = X.shape[0]
    weights = np.ones(n) / n
    BDT = []
    for _ in range(nt):
        T = id3tree(X, y, maxdepth, weights)
        incorrect = evaltree(T, X) != y
        err = np.sum(weights[incorrect]) / np.sum(weights)
        if err >= 0.5:
            break
        err = max(err, 1e-10)
        alpha = 0.5 * np.log((1 - err) / err)
        BDT.append((alpha, T))
        if not incorrect.any():
            break
        weights = weights * np.where(incorrect, np.exp(alpha), np.exp(-alpha))
        weights = weights / np.sum(weights)
    return BDT
