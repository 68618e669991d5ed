import numpy as np
from evaltree import evaltree


def get_twigs(T, node):
    if T[3, node] == 0:
        return []
    l = int(T[3, node])
    r = int(T[4, node])
    if T[3, l] == 0 and T[3, r] == 0:
        return [node]
    return get_twigs(T, l) + get_twigs(T, r)


def prunetree(T, X, y):
    T = T.copy()
    changed = True
    while changed:
        changed = False
        for node in get_twigs(T, 0):
            T2 = T.copy()
            T2[3, node] = 0
            T2[4, node] = 0
            old_acc = np.mean(evaltree(T, X) == y)
            new_acc = np.mean(evaltree(T2, X) == y)
            if new_acc >= old_acc:
                T = T2
                changed = True
    return T
