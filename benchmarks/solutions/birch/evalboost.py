import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    says, trees = zip(*BDT)
    table = np.column_stack([evaltree(tree, X) for tree in trees])
    return [max(set(row), key=lambda c: np.dot(says, row == c)) for row in table]
