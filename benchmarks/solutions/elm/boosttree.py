import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    L, out = np.zeros(y.size), []
    for _ in range(nt):
        w = np.exp(L - L.max())
        T = id3tree(X, y, maxdepth, w)
        m = evaltree(T, X) != y
        e = w @ m / w.sum()
        if e >= .5:
            return out
        if not m.any():
            return out + [(50., T)]
        a = np.arctanh(1 - 2 * e)
        L += 2 * a * m
        out += [(a, T)]
    return out
