import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    opinions = [(alpha, evaltree(T, X)) for alpha, T in BDT]
    leader, lead = np.zeros(X.shape[0]), np.full(X.shape[0], -1.0)
    for label in np.unique([said for _, said in opinions]):
        total = sum(alpha * (said == label) for alpha, said in opinions)
        leader[total > lead] = label
        lead = np.maximum(lead, total)
    return leader
