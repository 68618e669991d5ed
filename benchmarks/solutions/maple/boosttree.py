import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def alpha_for(error):
    error = np.clip(error, 1e-9, 0.5)
    return float(np.log((1 - error) / error) / 2)


def reweighted(weights, mistakes, alpha):
    updated = weights.copy()
    updated[mistakes] *= np.exp(alpha)
    updated[~mistakes] *= np.exp(-alpha)
    return updated / updated.sum()


def boosttree(X, y, nt=100, maxdepth=3):
    stages = []
    weights = np.full(len(y), 1.0 / len(y))
    for _ in range(nt):
        stage = id3tree(X, y, maxdepth, weights)
        mistakes = y != evaltree(stage, X)
        error = weights.dot(mistakes)
        stages.append((alpha_for(error), stage))
        if not 0 < error < 0.5:
            break
        weights = reweighted(weights, mistakes, stages[-1][0])
    return stages
