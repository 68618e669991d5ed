import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    votes = np.array([evaltree(T, X) for T in F])
    preds = np.zeros(X.shape[0])
    for i in range(X.shape[0]):
        vals, counts = np.unique(votes[:, i], return_counts=True)
        preds[i] = vals[np.argmax(counts)]
    return preds
