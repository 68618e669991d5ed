import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    rng = np.random.default_rng()
    samples = (rng.choice(len(y), size=len(y)) for _ in range(nt))
    return [id3tree(X.take(sample, axis=0), y.take(sample)) for sample in samples]
