import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    votes = np.array([evaltree(T, X) for _, T in BDT])
    alphas = np.array([a for a, _ in BDT])
    labels = np.unique(votes)
    scores = np.array([alphas @ (votes == c) for c in labels])
    return labels[np.argmax(scores, axis=0)]
