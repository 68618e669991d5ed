import numpy as np


def evaltree(T, X):
    pred, feat, thr, lc, rc, par = T
    res = np.empty(len(X))

    def fill(k, ids):
        if len(ids) == 0:
            return
        if lc[k] == 0:
            res[ids] = pred[k]
        else:
            m = X[ids, int(feat[k])] <= thr[k]
            fill(int(lc[k]), ids[m])
            fill(int(rc[k]), ids[np.logical_not(m)])

    fill(0, np.arange(len(X)))
    return res
