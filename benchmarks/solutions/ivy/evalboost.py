import numpy as np
import pandas as pd
from evaltree import evaltree


def evalboost(BDT, X):
    says = pd.Series([pair[0] for pair in BDT])
    ballots = np.array([evaltree(pair[1], X) for pair in BDT])
    return np.array([says.groupby(point).sum().idxmax() for point in ballots.transpose()])
