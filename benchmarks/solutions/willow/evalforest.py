import numpy as np
from scipy import stats
from evaltree import evaltree


def evalforest(F, X):
    opinions = np.transpose([evaltree(T, X) for T in F])
    return stats.mode(opinions, axis=1, keepdims=False).mode
