import math

import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    F = []
    N = len(y)
    for b in range(nt):
        boot = np.random.randint(N, size=N)
        F.append(id3tree(X[boot, :], y[boot], math.inf, None))
    return F
