import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    ps = np.vstack([evaltree(t, X) for a, t in BDT])
    lo, hi = ps.min(), ps.max()
    margin = 0
    for (a, t), p in zip(BDT, ps):
        margin = margin + np.where(p == hi, a, -a)
    return np.where(margin > 0, hi, lo)
