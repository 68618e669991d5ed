import math

import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    weights = [1 / len(X)] * len(X)
    pairs = []
    for tree_num in range(nt):
        T = id3tree(X, y, maxdepth, np.array(weights))
        answers = evaltree(T, X)
        bad = [p for p in range(len(X)) if answers[p] != y[p]]
        if bad == []:
            pairs.append((30, T))
            return pairs
        err = sum([weights[p] for p in bad]) / sum(weights)
        if err >= 1 / 2:
            return pairs
        alpha = math.log((1 - err) / err) / 2
        pairs.append((alpha, T))
        for p in bad:
            weights[p] *= math.exp(2 * alpha)
        total = sum(weights)
        weights = [w / total for w in weights]
    return pairs
