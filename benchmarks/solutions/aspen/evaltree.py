import numpy as np


def evaltree(T, X):
    n = X.shape[0]
    preds = np.zeros(n)
    for i in range(n):
        k = 0
        while T[3, k] != 0:
            if X[i, int(T[1, k])] <= T[2, k]:
                k = int(T[3, k])
            else:
                k = int(T[4, k])
        preds[i] = T[0, k]
    return preds
