import math

import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    margins = np.zeros(len(X))
    rounds = []
    while len(rounds) < nt:
        mass = np.exp(margins.min() - margins)
        mass /= mass.sum()
        tree = id3tree(X, y, maxdepth, mass)
        hit = evaltree(tree, X) == y
        if hit.all():
            return [*rounds, (15.0, tree)]
        edge = mass[hit].sum() - mass[~hit].sum()
        if edge <= 0:
            return rounds
        alpha = math.atanh(edge)
        margins[hit] += alpha
        margins[~hit] -= alpha
        rounds.append((alpha, tree))
    return rounds
