import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    I = np.random.randint(y.size, size=(nt, y.size))
    return [id3tree(X[i], y[i]) for i in I]
