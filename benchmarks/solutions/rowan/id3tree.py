import math

import numpy as np
from entropysplit import entropysplit


def get_prediction(labels, w):
    weight_by_label = {}
    for i in range(len(labels)):
        if labels[i] in weight_by_label:
            weight_by_label[labels[i]] += w[i]
        else:
            weight_by_label[labels[i]] = w[i]
    return max(weight_by_label, key=lambda k: weight_by_label[k])


def add_node(nodes, X, y, w, parent, depth_left):
    node = {"prediction": get_prediction(y, w), "feature": 0, "cut": 0, "left": 0, "right": 0, "parent": parent}
    nodes.append(node)
    my_index = len(nodes) - 1
    if depth_left <= 0:
        return my_index
    if all(label == y[0] for label in y):
        return my_index
    split = entropysplit(X, y, w)
    if split is not None:
        node["feature"] = split[0]
        node["cut"] = split[1]
        go_left = X[:, node["feature"]] <= node["cut"]
        go_right = np.invert(go_left)
        node["left"] = add_node(nodes, X[go_left], y[go_left], w[go_left], my_index, depth_left - 1)
        node["right"] = add_node(nodes, X[go_right], y[go_right], w[go_right], my_index, depth_left - 1)
    return my_index


def id3tree(X, y, maxdepth=math.inf, weights=None):
    if weights is None:
        weights = np.ones(len(X))
    nodes = []
    add_node(nodes, X, y, weights, 0, maxdepth)
    T = np.empty((6, len(nodes)))
    for i, node in enumerate(nodes):
        T[:, i] = list(node.values())
    return T
