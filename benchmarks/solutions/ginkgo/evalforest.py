import statistics

import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    ps = np.vstack([evaltree(t, X) for t in F])
    return np.array(list(map(statistics.mode, ps.T)))
