import math

import numpy as np
from evaltree import evaltree
from id3tree import id3tree


EPSILON = 1e-10


def boosttree(X, y, nt: int = 100, maxdepth: float = 3) -> list:
    n_samples = X.shape[0]
    distribution = np.repeat(1.0 / n_samples, n_samples)
    ensemble = []
    for _round in range(nt):
        learner = id3tree(X, y, maxdepth, distribution)
        correct = np.equal(evaltree(learner, X), y)
        error = float(distribution[~correct].sum())
        if error >= 0.5:
            break
        say = 0.5 * (math.log(1.0 - error + EPSILON) - math.log(error + EPSILON))
        ensemble.append((say, learner))
        if correct.all():
            break
        factors = np.where(correct, math.exp(-say), math.exp(say))
        distribution = distribution * factors / np.dot(distribution, factors)
    return ensemble
