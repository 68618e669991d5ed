import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    H = np.stack([evaltree(T, X) for T in F])
    ks = np.unique(H)
    return ks[(H[..., None] == ks).sum(0).argmax(-1)]
