# Sample submission by Robin Example, a fictional student.

import numpy as np


def evaltree(T, X):
    predictions = np.zeros(len(X))
    for i, x in enumerate(X):
        node = 0
        while T[3, node] != 0:
            goes_left = x[int(T[1, node])] <= T[2, node]
            node = int(T[3, node] if goes_left else T[4, node])
        predictions[i] = T[0, node]
    return predictions
