import pandas as pd
from evaltree import evaltree


def evalforest(F, X):
    ballots = pd.DataFrame([evaltree(tree, X) for tree in F])
    return ballots.mode().iloc[0].to_numpy()
