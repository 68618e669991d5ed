import math

import numpy as np
from entropysplit import entropysplit


def id3tree(X, y, maxdepth=math.inf, weights=None):
    num_points = len(X)
    if weights is None:
        weights = np.ones(num_points)
    T = np.zeros((6, 1))
    points_at = {0: list(range(num_points))}
    frontier = [0]
    depth = 0
    while frontier != []:
        new_frontier = []
        for col in frontier:
            pts = points_at[col]
            labels = y[pts]
            scores = [(weights[pts][labels == lab].sum(), lab) for lab in set(labels)]
            scores.sort()
            T[0][col] = scores[-1][1]
            if depth == maxdepth or len(scores) == 1:
                continue
            answer = entropysplit(X[pts], labels, weights[pts])
            if answer == None:
                continue
            f = answer[0]
            c = answer[1]
            width = len(T[0])
            T = np.append(T, np.zeros((6, 2)), axis=1)
            T[1][col] = f
            T[2][col] = c
            T[3][col] = width
            T[4][col] = width + 1
            T[5][width] = col
            T[5][width + 1] = col
            points_at[width] = [p for p in pts if X[p][f] <= c]
            points_at[width + 1] = [p for p in pts if X[p][f] > c]
            new_frontier += [width, width + 1]
        frontier = new_frontier
        depth += 1
    return T
