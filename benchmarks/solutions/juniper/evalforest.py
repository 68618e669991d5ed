import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    votes = [[] for p in range(len(X))]
    for T in F:
        answers = evaltree(T, X)
        for p in range(len(X)):
            votes[p].append(answers[p])
    return np.array([sorted(v, key=v.count)[-1] for v in votes])
