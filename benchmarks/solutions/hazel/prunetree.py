import numpy as np


def prunetree(T, X, y):
    P = T.copy()

    def prune(node, indices):
        leaf_error = np.sum(y[indices] != P[0, node])
        if P[3, node] == 0:
            return leaf_error
        mask = X[indices, int(P[1, node])] <= P[2, node]
        left_error = prune(int(P[3, node]), indices[mask])
        right_error = prune(int(P[4, node]), indices[~mask])
        if leaf_error <= left_error + right_error:
            P[3, node] = 0
            P[4, node] = 0
            return leaf_error
        return left_error + right_error

    prune(0, np.arange(X.shape[0]))
    return P
