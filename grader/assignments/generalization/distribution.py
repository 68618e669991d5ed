"""The homework's distribution as a table of all 2^k inputs, which gives any tree's error exactly.

The tables are recorded, as the code that works them out would be a solution. That is in `staff/`.
"""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ...trees.tree import Tree
from ...trees.values import Array

REPEAT = 0.75
DECAY = 0.9
RECORDED = Path(__file__).with_suffix(".csv")  # For k from 2 to 10.


@dataclass(frozen=True, eq=False)
class Distribution:
    X: Array  # Row i is the number i in binary.
    y: Array
    chances: Array

    def index(self, X: Array) -> Array:
        return np.asarray(X @ 2 ** np.arange(X.shape[1])[::-1])

    def labels(self, X: Array) -> Array:
        return np.asarray(self.y[self.index(X)])

    def sample(self, rng: Generator, m: int) -> tuple[Array, Array]:
        rows = rng.choice(len(self.y), m, p=self.chances)
        return self.X[rows], self.y[rows]

    def error(self, tree: Tree) -> float:
        return float(np.average(tree.predict(self.X) != self.y, weights=self.chances))


@cache
def distribution(k: int) -> Distribution:
    _, *rows = csv.reader(RECORDED.read_text("utf-8").splitlines())
    X, y, chances = zip(*(row for row in rows if len(row[0]) == k), strict=True)
    return Distribution(np.array(list(map(list, X)), int), np.array(y, int), np.array(chances, float))
