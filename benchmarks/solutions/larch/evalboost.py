import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    alphas = [alpha for alpha, member in BDT]

    def heaviest(votes):
        values, codes = np.unique(votes, return_inverse=True)
        return values[np.bincount(codes, alphas).argmax()]

    return np.apply_along_axis(heaviest, 0, np.asarray([evaltree(member, X) for alpha, member in BDT]))
