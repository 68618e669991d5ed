import math

import numpy as np


def update(i, n, mean_left, mean_right, s, r, y_next):
    mean_left = (i * mean_left + y_next) / (i + 1)
    mean_right = ((n - i) * mean_right - y_next) / (n - i - 1)
    s = s + y_next**2
    r = r - y_next**2
    loss_left = s / (i + 1) - mean_left**2
    loss_right = r / (n - i - 1) - mean_right**2
    return mean_left, mean_right, s, r, loss_left, loss_right


def bestsplit(f, y):
    n = len(y)
    if f[0] == f[-1]:
        return None
    mean_left, mean_right = y[0], np.sum(y[1:]) / (n - 1)
    s, r = y[0] ** 2, np.sum(np.square(y[1:]))
    loss_left, loss_right = 0, r / (n - 1) - mean_right**2
    best_cut, best_loss = None, math.inf
    for i in range(1, n):
        # The left side holds the first i points.
        if f[i - 1] < f[i]:
            loss = (i * loss_left + (n - i) * loss_right) / n
            if loss < best_loss:
                best_cut, best_loss = (f[i - 1] + f[i]) / 2, loss
        if i < n - 1:
            moved = update(i, n, mean_left, mean_right, s, r, y[i])
            mean_left, mean_right, s, r, loss_left, loss_right = moved
    return best_cut, best_loss


def bestfeature(X, y):
    best = None
    for feature in range(X.shape[1]):
        order = np.argsort(X[:, feature])
        found = bestsplit(X[order, feature], y[order])
        if found is not None and (best is None or found[1] < best[2]):
            best = (feature, found[0], found[1])
    return best


def cart(X, y, maxdepth=math.inf):
    nodes = []

    def grow(X, y, depth, parent):
        me = len(nodes)
        nodes.append([np.mean(y), 0, 0, 0, 0, parent])
        if depth >= maxdepth or np.all(y == y[0]):
            return me
        split = bestfeature(X, y)
        if split is None:
            return me
        feature, cut, _ = split
        left = X[:, feature] <= cut
        nodes[me][1:3] = feature, cut
        nodes[me][3] = grow(X[left], y[left], depth + 1, me)
        nodes[me][4] = grow(X[~left], y[~left], depth + 1, me)
        return me

    grow(X, y, 0, 0)
    T = np.array(nodes, dtype=float)
    return T.T
