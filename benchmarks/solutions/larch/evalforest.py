import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    def commonest(votes):
        values, codes = np.unique(votes, return_inverse=True)
        return values[np.bincount(codes).argmax()]

    return np.apply_along_axis(commonest, 0, np.asarray([evaltree(member, X) for member in F]))
