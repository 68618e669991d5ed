# Sample submission by Robin Example, a fictional student.

import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    score = np.zeros(len(X))
    for alpha, T in BDT:
        score += alpha * evaltree(T, X)
    return np.sign(score)
