import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    n = len(y)
    F = []
    for _ in range(nt):
        idx = np.random.randint(0, n, n)
        F.append(id3tree(X[idx], y[idx]))
    return F
