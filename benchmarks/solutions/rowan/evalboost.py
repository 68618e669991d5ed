from collections import defaultdict

import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    tree_predictions = []
    for alpha, tree in BDT:
        tree_predictions.append((alpha, evaltree(tree, X)))
    final = []
    for i in range(len(X)):
        totals = defaultdict(float)
        for alpha, p in tree_predictions:
            totals[p[i]] += alpha
        final.append(max(totals, key=lambda k: totals[k]))
    return np.array(final)
