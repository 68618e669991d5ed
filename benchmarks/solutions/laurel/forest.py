import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    F = []
    for i in range(nt):
        idx = np.random.choice(len(y), len(y), replace=True)
        F.append(id3tree(X[idx], y[idx]))
    return F
