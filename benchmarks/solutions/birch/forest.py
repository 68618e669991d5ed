import random

from id3tree import id3tree


def bootstrap(X, y):
    picks = random.choices(range(len(X)), k=len(X))
    return X[picks], y[picks]


def forest(X, y, nt):
    return [id3tree(*bootstrap(X, y)) for _ in range(nt)]
