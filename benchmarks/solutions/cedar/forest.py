import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    n, d = X.shape
    F = []
    for i in range(nt):
        indices = np.random.choice(n, n)
        X_sample = X[indices]
        y_sample = y[indices]
        T = id3tree(X_sample, y_sample)
        F.append(T)
    return F
