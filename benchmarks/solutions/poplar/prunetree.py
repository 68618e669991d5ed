import numpy as np


def verdict(T, at, examples):
    """The least cost of the subtree, and the nodes to cut for it."""
    alone = sum(target != T[0, at] for _, target in examples), {at}
    if not T[3, at]:
        return alone
    sides = {True: [], False: []}
    for example in examples:
        sides[bool(example[0][int(T[1, at])] <= T[2, at])].append(example)
    low_cost, low_cuts = verdict(T, int(T[3, at]), sides[True])
    high_cost, high_cuts = verdict(T, int(T[4, at]), sides[False])
    return alone if alone[0] <= low_cost + high_cost else (low_cost + high_cost, low_cuts | high_cuts)


def prunetree(T, X, y):
    _, cuts = verdict(T, 0, [*zip(X, y)])
    smaller = np.array(T)
    smaller[3:5, sorted(cuts)] = 0
    return smaller
