import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    tree_predictions = []
    for tree in F:
        tree_predictions.append(evaltree(tree, X))
    final = []
    for i in range(len(X)):
        votes = [p[i] for p in tree_predictions]
        final.append(max(votes, key=votes.count))
    return np.array(final)
