import math

import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    N = len(y)
    w = np.full(N, 1 / N)
    BDT = []
    for b in range(nt):
        T = id3tree(X, y, maxdepth, w)
        y_hat = evaltree(T, X)
        miss = (y_hat != y).astype(float)
        err = np.dot(w, miss)
        if err < 1e-15:
            BDT.append((18.0, T))
            break
        elif err >= 0.5:
            break
        alpha = math.log((1 - err) / err) / 2
        w = w * np.exp(alpha * (2 * miss - 1))
        w /= w.sum()
        BDT.append((alpha, T))
    return BDT
