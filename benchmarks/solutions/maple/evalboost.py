from collections import Counter

import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    counters = [Counter() for _ in range(X.shape[0])]
    for alpha, T in BDT:
        for row, label in enumerate(evaltree(T, X)):
            counters[row].update({label: alpha})
    return np.array([max(counter, key=counter.__getitem__) for counter in counters])
