import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    draws = np.random.default_rng().choice(X.shape[0], (nt, X.shape[0]))
    return list(map(id3tree, X[draws], y[draws]))
