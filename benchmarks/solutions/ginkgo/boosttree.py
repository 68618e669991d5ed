import numpy as np
from evaltree import evaltree
from id3tree import id3tree


def boosttree(X, y, nt=100, maxdepth=3):
    ws = np.array([1.0] * len(y))
    alphas, trees = [], []
    for k in range(nt):
        t = id3tree(X, y, maxdepth, ws)
        ok = evaltree(t, X) == y
        good, bad = sum(ws[ok]), sum(ws[np.logical_not(ok)])
        if bad >= good:
            break
        trees.append(t)
        if bad == 0:
            alphas.append(sum(alphas) + 1)
            break
        alphas.append(np.log(good / bad) * 0.5)
        ws = np.array([w / good if o else w / bad for w, o in zip(ws, ok)])
    return list(zip(alphas, trees))
