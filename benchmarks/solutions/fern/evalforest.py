from collections import defaultdict

import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    tallies = defaultdict(lambda: np.zeros(X.shape[0]))
    for tree in F:
        predicted = evaltree(tree, X)
        for label in set(predicted):
            tallies[label] += predicted == label
    labels = list(tallies)
    return np.take(labels, np.argmax([tallies[label] for label in labels], axis=0))
