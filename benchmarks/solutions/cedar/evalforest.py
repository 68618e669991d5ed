import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    n, d = X.shape
    preds = np.zeros((len(F), n))
    for t in range(len(F)):
        preds[t, :] = evaltree(F[t], X)
    result = np.zeros(n)
    for i in range(n):
        values, counts = np.unique(preds[:, i], return_counts=True)
        result[i] = values[np.argmax(counts)]
    return result
