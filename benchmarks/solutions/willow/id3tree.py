import math

import numpy as np
from entropysplit import entropysplit


def id3tree(X, y, maxdepth=math.inf, weights=None):
    # nodes are named by their path from the root, "" / "L" / "LR", and numbered at the end
    if weights is None:
        weights = np.ones(X.shape[0])
    info = {}

    def split_node(path, keep):
        ranking = sorted(np.unique(y[keep]), key=lambda label: -weights[keep & (y == label)].sum())
        info[path] = [ranking[0], 0, 0]
        if len(ranking) == 1 or len(path) >= maxdepth:
            return
        if (choice := entropysplit(X[keep], y[keep], weights[keep])) is not None:
            info[path][1:] = choice[0:2]
            small = X[:, choice[0]] <= choice[1]
            split_node(path + "L", keep & small)
            split_node(path + "R", keep & ~small)

    split_node("", np.ones(X.shape[0], dtype=bool))
    number = {path: i for i, path in enumerate(sorted(info))}
    records = [
        info[path] + [number.get(path + "L", 0), number.get(path + "R", 0), number[path[:-1]]]
        for path in sorted(info)
    ]
    return np.array(records).astype(float).T
