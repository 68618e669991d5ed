import numpy as np


def predict_one(T, x, index=0):
    left = int(T[3][index])
    right = int(T[4][index])
    if left == 0:
        return T[0][index]
    feature = int(T[1][index])
    if x[feature] <= T[2][index]:
        return predict_one(T, x, left)
    else:
        return predict_one(T, x, right)


def evaltree(T, X):
    return np.array([predict_one(T, X[i]) for i in range(len(X))])
