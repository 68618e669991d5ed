import numpy as np
from evaltree import evaltree


def reachable(T):
    found = []
    stack = [0]
    while stack:
        pos = stack.pop()
        found.append(pos)
        if T[3, pos] != 0:
            stack.append(int(T[3, pos]))
            stack.append(int(T[4, pos]))
    return found


def prunetree(T, X, y):
    best_T = np.copy(T)
    best_err = np.sum(evaltree(best_T, X) != y)
    for pos in reversed(reachable(T)):
        candidate = np.copy(best_T)
        candidate[3, pos] = 0
        candidate[4, pos] = 0
        err = np.sum(evaltree(candidate, X) != y)
        if err <= best_err:
            best_T = candidate
            best_err = err
    return best_T
