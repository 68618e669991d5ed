import math
from collections import deque

import numpy as np
from entropysplit import entropysplit


def id3tree(X, y, maxdepth=math.inf, weights=None):
    if weights is None:
        weights = np.full(y.shape[0], 1.0)
    columns = []
    queue = deque([(np.arange(y.shape[0]), 0, 0)])
    next_free = 1
    while queue:
        idx, level, parent = queue.popleft()
        tally = {}
        for i in idx:
            tally[y[i]] = tally.get(y[i], 0) + weights[i]
        column = [max(tally, key=tally.get), 0, 0, 0, 0, parent]
        if len(tally) > 1 and level < maxdepth:
            result = entropysplit(X[idx], y[idx], weights[idx])
            if result is not None:
                column[1], column[2] = result[0], result[1]
                column[3], column[4] = next_free, next_free + 1
                next_free += 2
                below = X[idx, result[0]] <= result[1]
                queue.append((idx[below], level + 1, len(columns)))
                queue.append((idx[~below], level + 1, len(columns)))
        columns.append(column)
    return np.transpose(np.array(columns, dtype=float))
