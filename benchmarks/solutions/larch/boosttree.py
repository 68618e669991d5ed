import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    positive = y.max()
    sign = np.where(y == positive, 1.0, -1.0)
    D = np.ones(y.shape[0]) / y.shape[0]
    committee = []
    for _ in range(nt):
        member = id3tree(X, y, maxdepth, D)
        h = np.where(evaltree(member, X) == positive, 1.0, -1.0)
        epsilon = D[h != sign].sum()
        if epsilon >= 0.5:
            break
        alpha = np.log((1 - epsilon) / epsilon) / 2 if epsilon > 0 else 40.0
        committee.append((alpha, member))
        if epsilon <= 0:
            break
        Z = 2 * np.sqrt(epsilon * (1 - epsilon))
        D = D * np.exp(-alpha * sign * h) / Z
    return committee
