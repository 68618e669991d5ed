"""The shipped data sets, as arrays."""

import csv
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray


@cache
def load(name: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """The features and the target. Classes that have names are numbered from 1."""
    rows = list(csv.reader(files("treegrade.data").joinpath(f"{name}.csv").read_text().splitlines()))[1:]
    X, target = np.array([row[:-1] for row in rows], float), [row[-1] for row in rows]
    if target[0].isdigit():
        return X, np.array(target, int)
    return X, np.unique(target, return_inverse=True)[1] + 1
