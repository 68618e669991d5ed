import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    importance = np.ones(X.shape[0]) / X.shape[0]
    team = []
    for _ in range(nt):
        T = id3tree(X, y, maxdepth, importance)
        failed = np.flatnonzero(evaltree(T, X) != y)
        if failed.size == 0:
            team.append((12.0, T))
            break
        beta = importance[failed].sum() / np.delete(importance, failed).sum()
        if beta >= 1:
            break
        team.append((-np.log(beta) / 2, T))
        importance = importance.copy()
        importance[failed] /= beta
        importance /= importance.sum()
    return team
