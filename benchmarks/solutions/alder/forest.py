import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    trees = []
    for t in range(nt):
        sample = np.random.choice(y.shape[0], y.shape[0], replace=True)
        trees.append(id3tree(X[sample, :], y[sample]))
    return trees
