import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    woods = []
    for _ in range(nt):
        rows = np.floor(np.random.rand(len(X)) * len(X)).astype(int)
        woods += [id3tree(X[rows], y[rows])]
    return woods
