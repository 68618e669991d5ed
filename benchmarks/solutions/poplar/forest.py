import random

import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    examples = [*zip(X, y)]
    resamples = [[random.choice(examples) for _ in examples] for _ in range(nt)]
    return [id3tree(*map(np.array, zip(*resample))) for resample in resamples]
