import numpy as np
from evaltree import evaltree


def evalboost(BDT, X):
    all_predictions = [evaltree(T, X) for _, T in BDT]
    labels = np.unique(all_predictions)
    scores = np.zeros((X.shape[0], len(labels)))
    for (alpha, _), predictions in zip(BDT, all_predictions):
        for k, label in enumerate(labels):
            scores[predictions == label, k] += alpha
    return labels[np.argmax(scores, axis=1)]
