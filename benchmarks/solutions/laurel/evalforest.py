from collections import Counter

import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    preds = np.array([evaltree(T, X) for T in F])
    return np.array([Counter(preds[:, i]).most_common(1)[0][0] for i in range(len(X))])
