import numpy as np


def prunetree(T, X, y):
    T = T.copy()

    def walk(k, X, y):
        as_leaf = int(np.sum(y != T[0, k]))
        l, r = int(T[3, k]), int(T[4, k])
        if l == 0:
            return as_leaf
        mask = X[:, int(T[1, k])] <= T[2, k]
        as_tree = walk(l, X[mask], y[mask]) + walk(r, X[~mask], y[~mask])
        if as_leaf <= as_tree:
            T[3, k] = T[4, k] = 0
            return as_leaf
        return as_tree

    walk(0, X, y)
    return T
