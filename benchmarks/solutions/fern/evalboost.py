from collections import defaultdict

import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    tallies = defaultdict(lambda: np.zeros(X.shape[0]))
    for say, learner in BDT:
        predicted = evaltree(learner, X)
        for label in set(predicted):
            tallies[label] += say * (predicted == label)
    labels = list(tallies)
    return np.take(labels, np.argmax([tallies[label] for label in labels], axis=0))
