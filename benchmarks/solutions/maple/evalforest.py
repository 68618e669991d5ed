from collections import Counter

import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    counters = [Counter() for _ in range(X.shape[0])]
    for T in F:
        for row, label in enumerate(evaltree(T, X)):
            counters[row].update([label])
    return np.array([max(counter, key=counter.__getitem__) for counter in counters])
