import math

import numpy as np
import pandas as pd
from entropysplit import entropysplit


def nested(frame, X, budget):
    node = {"label": frame.groupby("y")["w"].sum().idxmax()}
    if budget >= 1 and frame["y"].nunique() > 1:
        rows = frame.index.to_numpy()
        found = entropysplit(X[rows], frame["y"].to_numpy(), frame["w"].to_numpy())
        if found:
            node["test"] = found[:2]
            yes = X[rows][:, found[0]] <= found[1]
            node["yes"] = nested(frame[yes], X, budget - 1)
            node["no"] = nested(frame[~yes], X, budget - 1)
    return node


def flatten(node, own, parent):
    if "test" not in node:
        return [(node["label"], 0, 0, 0, 0, parent)]
    first = flatten(node["yes"], own + 1, own)
    second = flatten(node["no"], own + 1 + len(first), own)
    return [(node["label"], *node["test"], own + 1, own + 1 + len(first), parent)] + first + second


def id3tree(X, y, maxdepth=math.inf, weights=None):
    frame = pd.DataFrame({"y": y, "w": 1.0 if weights is None else weights})
    return np.asarray(flatten(nested(frame, X, maxdepth), 0, 0), float).transpose()
