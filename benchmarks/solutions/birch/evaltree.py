import numpy as np


def descend(T, x, k):
    label, feature, threshold, left, right, _ = T[:, k]
    if left == 0 and right == 0:
        return label
    return descend(T, x, int(left if x[int(feature)] <= threshold else right))


def evaltree(T, X):
    return np.array([descend(T, x, 0) for x in X])
