import numpy as np


def prunetree(T, X, y):
    pred, feat, thr, lc, rc, par = (list(row) for row in T)

    def hits(k, xs, ys):
        here = list(ys).count(pred[k])
        if lc[k] == 0:
            return here
        m = xs[:, int(feat[k])] <= thr[k]
        a = hits(int(lc[k]), xs[m], ys[m])
        m = np.logical_not(m)
        b = hits(int(rc[k]), xs[m], ys[m])
        if here >= a + b:
            lc[k] = rc[k] = 0
            return here
        return a + b

    hits(0, X, y)
    return np.array([pred, feat, thr, lc, rc, par])
