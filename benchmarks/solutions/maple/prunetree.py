import numpy as np
from evaltree import evaltree


class Pruner:
    def __init__(self, T, X, y):
        self.matrix = T.copy()
        self.X = X
        self.y = y

    def errors(self, mask):
        if not mask.any():
            return 0
        return int((evaltree(self.matrix, self.X[mask]) != self.y[mask]).sum())

    def visit(self, column, mask):
        prediction, feature, cut, left, right = self.matrix[:5, column]
        if left == right == 0:
            return
        self.visit(int(left), mask & (self.X[:, int(feature)] <= cut))
        self.visit(int(right), mask & (self.X[:, int(feature)] > cut))
        if (self.y[mask] != prediction).sum() <= self.errors(mask):
            self.matrix[3:5, column] = [0, 0]


def prunetree(T, X, y):
    pruner = Pruner(T, X, y)
    pruner.visit(0, np.full(len(y), True))
    return pruner.matrix
