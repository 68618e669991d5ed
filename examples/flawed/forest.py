# Sample submission by Robin Example, a fictional student.

import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    n = len(y)
    F = []
    for _ in range(nt):
        rows = np.random.randint(0, n, size=n)
        F.append(id3tree(X[rows], y[rows]))
    return F
