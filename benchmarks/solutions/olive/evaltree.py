import numpy as np


def evaltree(T, X):
    y_hat = np.zeros(X.shape[0])
    for i in range(X.shape[0]):
        idx = 0
        while True:
            l_idx, r_idx = int(T[3, idx]), int(T[4, idx])
            if l_idx == 0 and r_idx == 0:
                break
            idx = l_idx if X[i, int(T[1, idx])] <= T[2, idx] else r_idx
        y_hat[i] = T[0, idx]
    return y_hat
