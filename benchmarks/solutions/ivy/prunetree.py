import numpy as np
from evaltree import evaltree


def postorder(T, k=0):
    if T[3][k]:
        yield from postorder(T, round(T[3][k]))
        yield from postorder(T, round(T[4][k]))
        yield k


def collapsed(T, k):
    other = T.copy()
    other[3][k], other[4][k] = 0, 0
    return other


def prunetree(T, X, y):
    def loss(tree):
        return np.count_nonzero(evaltree(tree, X) - y)

    current = T.copy()
    for k in postorder(T):
        current = min(collapsed(current, k), current, key=loss)
    return current
