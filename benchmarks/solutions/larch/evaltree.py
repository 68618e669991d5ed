import numpy as np


def evaltree(T, X, start=0):
    result = np.full(X.shape[0], T[0, start], dtype=float)
    if T[3, start] and X.shape[0]:
        lower = X[:, int(T[1, start])] <= T[2, start]
        result[lower] = evaltree(T, X[lower], int(T[3, start]))
        result[~lower] = evaltree(T, X[~lower], int(T[4, start]))
    return result
