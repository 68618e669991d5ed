# Sample submission by Robin Example, a fictional student.

import numpy as np
from evaltree import evaltree


def prunetree(T, X, y):
    T = T.copy()

    def visit(node, X, y):
        # X and y are the validation points that reach this node.
        left, right = int(T[3, node]), int(T[4, node])
        if left == 0:
            return
        goes_left = X[:, int(T[1, node])] <= T[2, node]
        visit(left, X[goes_left], y[goes_left])
        visit(right, X[~goes_left], y[~goes_left])
        as_subtree = np.sum(evaltree(T, X) != y) if len(y) else 0
        as_leaf = np.sum(y != T[0, node])
        if as_leaf < as_subtree:
            T[3:5, node] = 0

    visit(0, X, y)
    return T
