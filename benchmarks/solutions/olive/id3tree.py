import itertools
import math

import numpy as np
from entropysplit import entropysplit


def id3tree(X, y, maxdepth=math.inf, weights=None):
    w = weights
    if w is None:
        w = np.ones(len(y)) / len(y)
    cols = {}
    counter = itertools.count(1)

    def rec(Xs, ys, ws, depth, idx, parent):
        labs = list(set(ys.tolist()))
        sums = [ws[ys == lab].sum() for lab in labs]
        pred = labs[sums.index(max(sums))]
        same_x = np.all(Xs == Xs[0, :])
        same_y = len(labs) == 1
        if same_x or same_y or depth >= maxdepth:
            cols[idx] = [pred, 0, 0, 0, 0, parent]
        else:
            feat, cut, _ = entropysplit(Xs, ys, ws)
            l_idx = next(counter)
            r_idx = next(counter)
            cols[idx] = [pred, feat, cut, l_idx, r_idx, parent]
            L = Xs[:, feat] <= cut
            R = Xs[:, feat] > cut
            rec(Xs[L, :], ys[L], ws[L], depth + 1, l_idx, idx)
            rec(Xs[R, :], ys[R], ws[R], depth + 1, r_idx, idx)

    rec(X, y, w, 0, 0, 0)
    T = np.zeros((6, len(cols)))
    for idx in cols:
        T[:, idx] = cols[idx]
    return T
