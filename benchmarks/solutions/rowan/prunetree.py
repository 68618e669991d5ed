import numpy as np
from evaltree import evaltree


def count_errors(T, X, y):
    return int(np.sum(evaltree(T, X) != y))


def try_prune(T, index, X, y):
    left = int(T[3][index])
    right = int(T[4][index])
    if left == 0:
        return
    try_prune(T, left, X, y)
    try_prune(T, right, X, y)
    before = count_errors(T, X, y)
    T[3][index] = 0
    T[4][index] = 0
    after = count_errors(T, X, y)
    if after > before:
        # put it back
        T[3][index] = left
        T[4][index] = right


def prunetree(T, X, y):
    T_copy = T.copy()
    try_prune(T_copy, 0, X, y)
    return T_copy
