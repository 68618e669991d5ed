from collections import defaultdict

import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    scores = [defaultdict(float) for i in range(len(X))]
    for alpha, T in BDT:
        preds = evaltree(T, X)
        for i in range(len(X)):
            scores[i][preds[i]] += alpha
    return np.array([max(s, key=s.get) for s in scores])
