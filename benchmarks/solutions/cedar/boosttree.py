import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    n, d = X.shape
    weights = np.ones(n) / n
    BDT = []
    for t in range(nt):
        T = id3tree(X, y, maxdepth, weights)
        preds = evaltree(T, X)
        err = 0
        for i in range(n):
            if preds[i] != y[i]:
                err = err + weights[i]
        if err >= 0.5:
            break
        if err == 0:
            BDT.append((100, T))
            break
        alpha = 0.5 * np.log((1 - err) / err)
        BDT.append((alpha, T))
        new_weights = np.zeros(n)
        for i in range(n):
            if preds[i] != y[i]:
                new_weights[i] = weights[i] * np.exp(alpha)
            else:
                new_weights[i] = weights[i] * np.exp(-alpha)
        weights = new_weights / np.sum(new_weights)
    return BDT
