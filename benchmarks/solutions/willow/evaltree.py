import numpy as np


def evaltree(T, X):
    def value(i, rows):
        if T[3, i] < 1 or len(rows) == 0:
            return np.repeat(T[0, i], len(rows))
        small = rows[:, int(T[1, i])] <= T[2, i]
        merged = np.empty(len(rows))
        np.place(merged, small, value(int(T[3, i]), rows[small]))
        np.place(merged, ~small, value(int(T[4, i]), rows[~small]))
        return merged

    return value(0, X)
