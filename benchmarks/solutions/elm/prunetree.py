import numpy as np


def prunetree(T, X, y):
    P = T + 0

    def f(j, m):
        e = (m & (y != P[0, j])).sum()
        if P[3, j]:
            g = X[:, int(P[1, j])] > P[2, j]
            c = f(int(P[3, j]), m & ~g) + f(int(P[4, j]), m & g)
            if c < e:
                return c
            P[[3, 4], j] = 0
        return e

    f(0, np.ones(y.size, bool))
    return P
