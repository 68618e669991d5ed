import numpy as np
from evaltree import evaltree


def prunetree(T, X, y):
    out = T.copy()
    reach = {0: np.ones(len(y), dtype=bool)}
    inner = []
    open_columns = [0]
    while open_columns:
        column = open_columns.pop()
        low, high = map(int, T[3:5, column])
        if low:
            test = X[:, int(T[1, column])] <= T[2, column]
            reach[low] = np.logical_and(reach[column], test)
            reach[high] = np.logical_and(reach[column], ~test)
            open_columns.extend((low, high))
            inner.append(column)
    guesses = np.array(evaltree(T, X))
    while inner:
        column = inner.pop()
        truth = y[reach[column]]
        if (truth == T[0, column]).sum() >= (truth == guesses[reach[column]]).sum():
            guesses[reach[column]] = T[0, column]
            out[3:5, column] = 0.0
    return out
