import math

import numpy as np
from entropysplit import entropysplit


def majority(y, weights):
    classes = np.unique(y)
    class_weights = np.array([np.sum(weights[y == c]) for c in classes])
    return classes[class_weights.argmax()]


def id3tree(X, y, maxdepth=math.inf, weights=None):
    if weights is None:
        weights = np.ones(X.shape[0])
    tree = []

    def build(indices, depth, parent):
        node_id = len(tree)
        tree.append([majority(y[indices], weights[indices]), 0, 0, 0, 0, parent])

        # stopping conditions
        if len(np.unique(y[indices])) == 1 or depth >= maxdepth:
            return node_id
        result = entropysplit(X[indices], y[indices], weights[indices])
        if result is None:
            return node_id

        feature, cut, _ = result
        left_indices = indices[X[indices, feature] <= cut]
        right_indices = indices[X[indices, feature] > cut]
        tree[node_id][1] = feature
        tree[node_id][2] = cut
        tree[node_id][3] = build(left_indices, depth + 1, node_id)
        tree[node_id][4] = build(right_indices, depth + 1, node_id)
        return node_id

    build(np.arange(X.shape[0]), 0, 0)
    return np.array(tree, dtype=float).T
