import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    alphas = np.array([alpha for alpha, _ in BDT])
    votes = np.array([evaltree(T, X) for _, T in BDT])
    predictions = np.zeros(len(X))
    for i in range(len(X)):
        labels = np.unique(votes[:, i])
        totals = [alphas[votes[:, i] == label].sum() for label in labels]
        predictions[i] = labels[np.argmax(totals)]
    return predictions
