import numpy as np


def prunetree(T, X, y):
    T_new = np.copy(T)

    def rec(idx, Xs, ys):
        l_idx, r_idx = int(T_new[3, idx]), int(T_new[4, idx])
        err_leaf = len(ys) - np.count_nonzero(ys == T_new[0, idx])
        if l_idx == 0 and r_idx == 0:
            return err_leaf
        feat = int(T_new[1, idx])
        cut = T_new[2, idx]
        L = Xs[:, feat] <= cut
        R = Xs[:, feat] > cut
        err_sub = rec(l_idx, Xs[L, :], ys[L]) + rec(r_idx, Xs[R, :], ys[R])
        if err_sub < err_leaf:
            return err_sub
        else:
            T_new[3:5, idx] = 0
            return err_leaf

    rec(0, X, y)
    return T_new
