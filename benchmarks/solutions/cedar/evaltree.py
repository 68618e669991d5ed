import numpy as np


def evaltree(T, X):
    n, d = X.shape
    preds = np.zeros(n)
    for i in range(n):
        current = 0
        while T[3, current] != 0 or T[4, current] != 0:
            feature = int(T[1, current])
            cut = T[2, current]
            if X[i, feature] <= cut:
                current = int(T[3, current])
            else:
                current = int(T[4, current])
        preds[i] = T[0, current]
    return preds
