# Sample submission by Robin Example, a fictional student.

import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    votes = np.array([evaltree(T, X) for T in F])
    predictions = np.zeros(len(X))
    for i in range(len(X)):
        labels, counts = np.unique(votes[:, i], return_counts=True)
        predictions[i] = labels[np.argmax(counts)]
    return predictions
