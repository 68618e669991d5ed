import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    all_predictions = np.array([evaltree(T, X) for T in F])
    result = []
    for column in all_predictions.T:
        labels, counts = np.unique(column, return_counts=True)
        result.append(labels[counts.argmax()])
    return np.array(result)
