import numpy as np


def evaltree(T, X):
    j = np.zeros(X.shape[0], int)
    while True:
        a, = np.nonzero(T[3][j])
        if a.size == 0:
            return T[0][j]
        k = j[a]
        j[a] = T[3 + (X[a, T[1][k].astype(int)] > T[2][k]), k]
