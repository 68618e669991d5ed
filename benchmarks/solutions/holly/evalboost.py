import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    said = np.array([evaltree(tree, X) for _, tree in BDT])
    backing = sum(pair[0] * (said == one) for pair, one in zip(BDT, said))
    return said[backing.argmax(axis=0), np.arange(len(X))]
