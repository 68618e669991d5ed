import numpy as np


def prune_below(T, k, points):
    """Prunes in place, and returns the errors that remain."""
    label, feature, threshold, left, right, _ = T[:, k]
    own = sum(1 for _, target in points if target != label)
    if left == 0:
        return own
    low = [p for p in points if p[0][int(feature)] <= threshold]
    high = [p for p in points if p[0][int(feature)] > threshold]
    kept = prune_below(T, int(left), low) + prune_below(T, int(right), high)
    if own <= kept:
        T[3][k] = 0
        T[4][k] = 0
    return min(own, kept)


def prunetree(T, X, y):
    result = np.copy(T)
    prune_below(result, 0, list(zip(X, y)))
    return result
