import math
from collections import defaultdict

import numpy as np
from entropysplit import entropysplit


PRED, FEAT, CUT, LEFT, RIGHT, PARENT = 0, 1, 2, 3, 4, 5


def weighted_mode(labels, weights) -> float:
    mass = defaultdict(float)
    for label, weight in zip(labels, weights):
        mass[label] += weight
    return max(mass.items(), key=lambda item: item[1])[0]


def id3tree(X, y, maxdepth: float = math.inf, weights=None):
    """Depth first, with an explicit stack."""
    sample_weights = np.ones(X.shape[0]) if weights is None else weights
    tree: list = []
    stack = [dict(members=np.arange(X.shape[0]), depth=0, parent=0, slot=None)]
    while len(stack) > 0:
        task = stack.pop()
        members = task["members"]
        index = len(tree)
        entry = np.zeros(6)
        entry[PRED] = weighted_mode(y[members], sample_weights[members])
        entry[PARENT] = task["parent"]
        tree.append(entry)
        if task["slot"] is not None:
            tree[task["parent"]][task["slot"]] = index

        is_pure = len(set(y[members])) == 1
        if is_pure or task["depth"] >= maxdepth:
            continue
        split = entropysplit(X[members], y[members], sample_weights[members])
        if split is None:
            continue
        entry[FEAT], entry[CUT], _ = split
        values = X[members, split[0]]
        for slot, mask in ((RIGHT, values > entry[CUT]), (LEFT, values <= entry[CUT])):
            stack.append(dict(members=members[mask], depth=task["depth"] + 1, parent=index, slot=slot))
    return np.stack(tree, axis=1)
