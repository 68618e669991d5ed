import numpy as np


def evaltree(T, X):
    out = []
    for row in X:
        col = T[:, 0]
        while col[3] > 0:
            if row[int(col[1])] <= col[2]:
                col = T[:, int(col[3])]
            else:
                col = T[:, int(col[4])]
        out.append(col[0])
    return np.array(out)
