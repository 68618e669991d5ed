import itertools
import math
from collections import namedtuple

import numpy as np
from entropysplit import entropysplit


Leaf = namedtuple("Leaf", "label")
Fork = namedtuple("Fork", "label feature cut low high")


def induce(examples, levels):
    rows, targets, masses = map(np.array, zip(*examples))
    label = max(targets, key=lambda t: math.fsum(masses[targets == t]))
    if levels < 1 or min(targets) == max(targets):
        return Leaf(label)
    match entropysplit(rows, targets, masses):
        case (feature, cut, _):
            low = filter(lambda e: e[0][feature] <= cut, examples)
            high = filter(lambda e: e[0][feature] > cut, examples)
            return Fork(label, feature, cut, induce(list(low), levels - 1), induce(list(high), levels - 1))
    return Leaf(label)


def size(tree):
    return 1 if isinstance(tree, Leaf) else 1 + size(tree.low) + size(tree.high)


def columns(tree, here=0, above=0):
    if isinstance(tree, Leaf):
        yield tree.label, 0, 0, 0, 0, above
        return
    second = here + 1 + size(tree.low)
    yield tree.label, tree.feature, tree.cut, here + 1, second, above
    yield from columns(tree.low, here + 1, here)
    yield from columns(tree.high, second, here)


def id3tree(X, y, maxdepth=math.inf, weights=None):
    masses = itertools.repeat(1.0) if weights is None else weights
    tree = induce(list(zip(X, y, masses)), maxdepth)
    return np.array(list(zip(*columns(tree))), float)
