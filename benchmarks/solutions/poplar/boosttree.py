import math

import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3, masses=None):
    if nt == 0:
        return []
    masses = np.ones(len(y)) if masses is None else masses / masses.mean()
    T = id3tree(X, y, maxdepth, masses)
    flaws = np.array([guess != target for guess, target in zip(evaltree(T, X), y)])
    lost, won = math.fsum(masses[flaws]), math.fsum(masses[~flaws])
    if lost >= won:
        return []
    if lost == 0:
        return [(35.0, T)]
    rest = boosttree(X, y, nt - 1, maxdepth, masses * (won / lost) ** flaws)
    return [((math.log(won) - math.log(lost)) / 2, T), *rest]
