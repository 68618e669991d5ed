import random

import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    my_forest = []
    for tree_num in range(nt):
        new_X = []
        new_y = []
        for draw in range(len(X)):
            p = random.randint(0, len(X) - 1)
            new_X.append(X[p])
            new_y.append(y[p])
        my_forest.append(id3tree(np.array(new_X), np.array(new_y)))
    return my_forest
