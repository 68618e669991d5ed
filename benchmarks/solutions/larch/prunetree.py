import numpy as np


def pruned(T, X, y, start):
    if not T[3, start]:
        return T, (y != T[0, start]).sum()
    lower = X[:, int(T[1, start])] <= T[2, start]
    total = 0
    for link, part in zip(T[3:5, start].astype(int), (lower, ~lower)):
        T, errors = pruned(T, X[part], y[part], link)
        total += errors
    stump_errors = (y != T[0, start]).sum()
    if stump_errors > total:
        return T, total
    T[1:5, start] = 0
    return T, stump_errors


def prunetree(T, X, y):
    return pruned(np.array(T, dtype=float), X, y, 0)[0]
