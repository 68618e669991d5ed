import math

import numpy as np
from entropysplit import entropysplit


def id3tree(X, y, maxdepth=math.inf, weights=None):
    N = y.size
    w = np.ones(N) if weights is None else np.asarray(weights, float)
    ks = np.unique(y)
    W = np.equal.outer(ks, y) * w
    T = np.zeros((6, 2 * N))
    at = np.zeros(N, int)
    dep = np.zeros(2 * N)
    j, q = 0, 1
    while j < q:
        m = at == j
        T[0, j] = ks[W[:, m].sum(1).argmax()]
        s = dep[j] < maxdepth and np.ptp(y[m]) > 0 and entropysplit(X[m], y[m], w[m])
        if s:
            T[1:5, j] = s[0], s[1], q, q + 1
            T[5, q:q + 2] = j
            dep[q:q + 2] = dep[j] + 1
            at[m] = q + (X[m, s[0]] > s[1])
            q += 2
        j += 1
    return T[:, :q]
