import numpy as np


def evaltree(T, X):
    nodes = T.T.tolist()

    def classify(x):
        node = nodes[0]
        while any(node[3:5]):
            node = nodes[round(node[4] if x[round(node[1])] > node[2] else node[3])]
        return node[0]

    return np.fromiter(map(classify, X), float)
