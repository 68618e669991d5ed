import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    said = np.array([evaltree(tree, X) for tree in F])
    backing = sum(said == one for one in said)
    return said[backing.argmax(axis=0), np.arange(len(X))]
