import numpy as np


def evaltree(T, X):
    preds = []
    for x in X:
        pos = 0
        while T[3, pos] != 0 and T[4, pos] != 0:
            feature = int(T[1, pos])
            cut = T[2, pos]
            pos = int(T[3, pos]) if x[feature] <= cut else int(T[4, pos])
        preds.append(T[0, pos])
    return np.array(preds)
