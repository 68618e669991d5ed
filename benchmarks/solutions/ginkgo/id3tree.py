import math

import numpy as np
from entropysplit import entropysplit


def id3tree(X, y, maxdepth=math.inf, weights=None):
    pred, feat, thr, lc, rc, par = [], [], [], [], [], []
    if weights is None:
        weights = np.array([1.0] * len(y))

    def make(xs, ys, ws, d, p):
        uniq, inv = np.unique(ys, return_inverse=True)
        pred.append(uniq[np.argmax(np.bincount(inv, weights=ws))])
        par.append(p)
        for lst in (feat, thr, lc, rc):
            lst.append(0)
        k = len(pred) - 1
        if uniq.size > 1 and d < maxdepth and not (xs == xs[0]).all():
            feat[k], thr[k], h = entropysplit(xs, ys, ws)
            m = xs[:, feat[k]] <= thr[k]
            lc[k] = len(pred)
            make(xs[m], ys[m], ws[m], d + 1, k)
            m = np.logical_not(m)
            rc[k] = len(pred)
            make(xs[m], ys[m], ws[m], d + 1, k)

    make(X, y, weights, 0, 0)
    return np.array([pred, feat, thr, lc, rc, par], dtype=np.float64)
