import numpy as np


def prunetree(T, X, y):
    smaller = T * 1.0

    def guesses(i, keep):
        constant = np.repeat(T[0, i], len(y))
        if T[3, i] < 1:
            return constant
        small = X[:, int(T[1, i])] <= T[2, i]
        mixed = np.where(small, guesses(int(T[3, i]), keep & small), guesses(int(T[4, i]), keep & ~small))
        gain = np.sum((mixed == y)[keep]) - np.sum((constant == y)[keep])
        if gain > 0:
            return mixed
        smaller[3, i] = smaller[4, i] = 0
        return constant

    guesses(0, np.ones(X.shape[0], dtype=bool))
    return smaller
