# Sample submission by Robin Example, a fictional student.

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
    best_cut, best_loss = None, math.inf
    for i in range(1, n):
        if f[i - 1] < f[i]:
            # TODO: use update() here?
            loss = (i * np.var(y[:i]) + (n - i) * np.var(y[i:])) / n
            if loss < best_loss:
                best_cut, best_loss = (f[i - 1] + f[i]) / 2, loss
    return best_cut, best_loss


def cart(X, y, maxdepth=math.inf):
    raise NotImplementedError
