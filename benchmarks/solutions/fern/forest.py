import math

import numpy as np
from id3tree import id3tree


def forest(X, y, nt: int) -> list:
    generator = np.random.default_rng()
    n_samples = X.shape[0]
    ensemble = []
    while len(ensemble) < nt:
        chosen = generator.integers(low=0, high=n_samples, size=n_samples)
        ensemble.append(id3tree(X[chosen], y[chosen], math.inf))
    return ensemble
