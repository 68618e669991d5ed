import numpy as np
from evaltree import evaltree


def prunetree(T, X, y):
    pruned = np.array(T)
    order = [0]
    for j in order:
        if pruned[3, j] > 0:
            order.extend([int(pruned[3, j]), int(pruned[4, j])])
    best = (evaltree(pruned, X) != y).sum()
    for j in order[::-1]:
        if pruned[3, j] == 0:
            continue
        saved = pruned[3:5, j].copy()
        pruned[3:5, j] = 0
        mistakes = (evaltree(pruned, X) != y).sum()
        if mistakes > best:
            pruned[3:5, j] = saved
        else:
            best = mistakes
    return pruned
