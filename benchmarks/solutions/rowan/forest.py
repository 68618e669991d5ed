import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    trees = []
    for i in range(nt):
        idx = np.random.randint(0, len(X), len(X))
        tree = id3tree(X[idx], y[idx])
        trees.append(tree)
    return trees
