import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    votes = [{} for p in range(len(X))]
    for pair in BDT:
        answers = evaltree(pair[1], X)
        for p in range(len(X)):
            votes[p][answers[p]] = votes[p].get(answers[p], 0) + pair[0]
    return np.array([sorted(v, key=v.get)[-1] for v in votes])
