from collections import Counter

import numpy as np
from evaltree import evaltree


def evalforest(F, X):
    all_preds = [evaltree(tree, X) for tree in F]
    return np.array([Counter(point).most_common(1)[0][0] for point in zip(*all_preds)])
