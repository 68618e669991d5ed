import math

import numpy as np
from entropysplit import entropysplit


def id3tree(X, y, maxdepth=math.inf, weights=None):
    n = len(y)
    if weights is None:
        weights = np.ones(n)
    nodes = []
    stack = [(np.arange(n), 0, 0, None)]
    while stack:
        rows, depth, parent, link = stack.pop()
        k = len(nodes)
        if link is not None:
            nodes[parent][link] = k
        labels = np.unique(y[rows])
        totals = [weights[rows][y[rows] == c].sum() for c in labels]
        nodes.append([labels[int(np.argmax(totals))], 0, 0, 0, 0, parent])
        if len(labels) == 1 or depth >= maxdepth:
            continue
        split = entropysplit(X[rows], y[rows], weights[rows])
        if split is None:
            continue
        f, c, _ = split
        nodes[k][1] = f
        nodes[k][2] = c
        mask = X[rows, f] <= c
        stack.append((rows[~mask], depth + 1, k, 4))
        stack.append((rows[mask], depth + 1, k, 3))
    return np.array(nodes, dtype=float).T
