import math

import numpy as np
from evaltree import evaltree
from id3tree import id3tree


class Booster:
    def __init__(self, X, y):
        self.X, self.y = X, y
        self.weights = np.ones(len(X))
        self.members = []

    def step(self, depth):
        tree = id3tree(self.X, self.y, depth, self.weights)
        missed = evaltree(tree, self.X) != self.y
        error = np.average(missed, weights=self.weights)
        if error == 0:
            self.members.append((20.0, tree))
        elif error < 0.5:
            self.members.append((math.log(1 / error - 1) / 2, tree))
            self.weights = self.weights / np.where(missed, 2 * error, 2 - 2 * error)
        return 0 < error < 0.5


def boosttree(X, y, nt=100, maxdepth=3):
    booster = Booster(X, y)
    while len(booster.members) < nt and booster.step(maxdepth):
        pass
    return booster.members
