import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    P = np.array([evaltree(T, X) for a, T in BDT]).T
    A = np.array([a for a, T in BDT])
    labs = np.unique(P)
    S = np.array([(P == lab) @ A for lab in labs])
    return labs[S.argmax(axis=0)]
