import math

import numpy as np
from entropysplit import entropysplit


class Node:
    def __init__(self, label):
        self.label = label
        self.feature = 0
        self.threshold = 0.0
        self.children = []


def build(X, y, weights, remaining):
    classes = sorted(set(y))
    node = Node(max(classes, key=lambda c: np.dot(weights, y == c)))
    if remaining <= 0 or len(classes) == 1:
        return node
    best = entropysplit(X, y, weights)
    if not best:
        return node
    node.feature, node.threshold = best[:2]
    for side in (X[:, node.feature] <= node.threshold, X[:, node.feature] > node.threshold):
        node.children.append(build(X[side], y[side], weights[side], remaining - 1))
    return node


def id3tree(X, y, maxdepth=math.inf, weights=None):
    root = build(X, y, weights if weights is not None else np.ones_like(y, dtype=float), maxdepth)
    flat = [root]
    for node in flat:
        flat += node.children
    position = {id(node): k for k, node in enumerate(flat)}
    T = np.zeros((6, len(flat)))
    for k, node in enumerate(flat):
        T[:3, k] = node.label, node.feature, node.threshold
        for row, child in enumerate(node.children, start=3):
            T[row, k] = position[id(child)]
            T[5, position[id(child)]] = k
    return T
