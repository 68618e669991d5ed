import numpy as np


def evaltree(T, X):
    predictions = []
    for x in X:
        node = 0
        while T[3, node] != 0:
            if x[int(T[1, node])] <= T[2, node]:
                node = int(T[3, node])
            else:
                node = int(T[4, node])
        predictions.append(T[0, node])
    return np.array(predictions)
