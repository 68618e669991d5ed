import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    n = len(y)
    w = np.ones(n) / n
    BDT = []
    for _ in range(nt):
        T = id3tree(X, y, maxdepth, w)
        miss = evaltree(T, X) != y
        err = w[miss].sum()
        if err >= 0.5:
            break
        if err == 0:
            BDT.append((50.0, T))
            break
        alpha = 0.5 * np.log((1 - err) / err)
        BDT.append((alpha, T))
        w = w * np.exp(np.where(miss, alpha, -alpha))
        w = w / w.sum()
    return BDT
