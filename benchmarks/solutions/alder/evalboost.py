from collections import Counter

import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    scores = [Counter() for row in X]
    for alpha, tree in BDT:
        for score, label in zip(scores, evaltree(tree, X)):
            score[label] += alpha
    return np.array([score.most_common(1)[0][0] for score in scores])
