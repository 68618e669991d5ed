from collections import Counter

import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    P = np.array([evaltree(T, X) for T in F]).T
    y_hat = []
    for i in range(P.shape[0]):
        c = Counter(P[i, :].tolist())
        y_hat.append(c.most_common(1)[0][0])
    return np.array(y_hat)
