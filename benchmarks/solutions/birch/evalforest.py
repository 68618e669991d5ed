import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    table = np.column_stack([evaltree(tree, X) for tree in F]).tolist()
    return [max(set(row), key=row.count) for row in table]
