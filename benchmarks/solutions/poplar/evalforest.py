import statistics

from evaltree import evaltree


def evalforest(F, X):
    return [statistics.multimode(ballot)[0] for ballot in zip(*(evaltree(T, X) for T in F))]
