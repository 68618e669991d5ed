import itertools
import math

import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def rounds(X, y, maxdepth):
    w = np.ones(y.shape)
    while True:
        w = w / w.sum()
        tree = id3tree(X, y, maxdepth, w)
        miss = np.not_equal(y, evaltree(tree, X))
        rate = (w * miss).sum()
        if not rate < 0.5:
            return
        if not rate:
            yield 25.0, tree
            return
        ratio = math.sqrt((1 - rate) / rate)
        yield math.log(ratio), tree
        w = w * ratio ** (2 * miss - 1)


def boosttree(X, y, nt=100, maxdepth=3):
    return list(itertools.islice(rounds(X, y, maxdepth), nt))
