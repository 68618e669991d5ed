import numpy as np


def prunetree(T, X, y):
    """Counts each node's errors as a leaf in one pass over the points."""
    tree = T.astype(float)
    leaf_errors = np.zeros(tree.shape[1], dtype=int)
    for point, label in zip(X, y):
        node = 0
        while True:
            leaf_errors[node] += int(tree[0, node] != label)
            if tree[3, node] == 0:
                break
            direction = 3 if point[int(tree[1, node])] <= tree[2, node] else 4
            node = int(tree[direction, node])

    def best_errors(node: int) -> int:
        children = [int(child) for child in tree[3:5, node] if child != 0]
        if children:
            below = sum(best_errors(child) for child in children)
            if below < leaf_errors[node]:
                return below
        tree[3:5, node] = 0
        return leaf_errors[node]

    best_errors(0)
    return tree
