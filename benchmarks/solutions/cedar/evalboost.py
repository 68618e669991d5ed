import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    n, d = X.shape
    preds = []
    for alpha, T in BDT:
        preds.append(evaltree(T, X))
    result = np.zeros(n)
    for i in range(n):
        votes = {}
        for t in range(len(BDT)):
            label = preds[t][i]
            if label not in votes:
                votes[label] = 0
            votes[label] += BDT[t][0]
        result[i] = max(votes, key=votes.get)
    return result
