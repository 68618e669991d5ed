import numpy as np
from id3tree import id3tree


def forest(X, y, nt):
    def one():
        counts = np.random.multinomial(len(y), [1 / len(y)] * len(y))
        return id3tree(np.repeat(X, counts, axis=0), np.repeat(y, counts))

    return [one() for _ in range(nt)]
