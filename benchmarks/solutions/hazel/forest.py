import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    n = X.shape[0]
    trees = []
    for _ in range(nt):
        indices = np.random.choice(n, size=n, replace=True)
        trees.append(id3tree(X[indices], y[indices]))
    return trees
