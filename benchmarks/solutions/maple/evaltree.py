import numpy as np


def is_leaf(T, column):
    return T[3, column] == 0 and T[4, column] == 0


def step(T, column, x):
    feature, cut = int(T[1, column]), T[2, column]
    if x[feature] > cut:
        return int(T[4, column])
    return int(T[3, column])


def evaltree(T, X):
    labels = np.empty(X.shape[0])
    for row, x in enumerate(X):
        column = 0
        while not is_leaf(T, column):
            column = step(T, column, x)
        labels[row] = T[0, column]
    return labels
