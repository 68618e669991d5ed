import random

from id3tree import id3tree


def forest(X, y, nt):
    res = [None] * nt
    for k in range(nt):
        ids = [random.randrange(len(y)) for _ in y]
        res[k] = id3tree(X[ids], y[ids])
    return res
