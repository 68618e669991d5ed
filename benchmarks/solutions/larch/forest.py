import math

import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    bag = []
    for _ in range(nt):
        drawn, times = np.unique(np.random.randint(0, y.shape[0], y.shape[0]), return_counts=True)
        bag.append(id3tree(X[drawn], y[drawn], math.inf, times.astype(float)))
    return bag
