# Sample submission by Robin Example, a fictional student.

import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    n = len(y)
    K = len(np.unique(y))
    w = np.ones(n) / n
    BDT = []
    for _ in range(nt):
        T = id3tree(X, y, maxdepth, w)
        wrong = evaltree(T, X) != y
        err = w[wrong].sum()
        if err >= 1 - 1 / K:
            break
        if err == 0:
            # A perfect tree outvotes all the others.
            BDT.append((1 + sum(a for a, _ in BDT), T))
            break
        log_odds = np.log((1 - err) / err)
        if K == 2:
            alpha = log_odds / 2
            w = w * np.exp(np.where(wrong, alpha, -alpha))
        else:  # SAMME
            alpha = log_odds + np.log(K - 1)
            w = w * np.exp(alpha * wrong)
        w = w / w.sum()
        BDT.append((alpha, T))
    return BDT
