import numpy as np


def evaltree(T, X):
    answer = np.zeros(len(X))
    groups = {0: np.arange(len(X))}
    while groups:
        column, rows = groups.popitem()
        if T[3, column] + T[4, column] == 0:
            answer[rows] = T[0, column]
            continue
        values = X[rows, int(T[1, column])]
        groups[int(T[3, column])] = rows[values <= T[2, column]]
        groups[int(T[4, column])] = rows[values > T[2, column]]
    return answer
