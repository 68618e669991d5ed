"""Time the given entropysplit against a loop over features, and id3tree against scikit-learn.

Run with `python benchmarks/splitter.py`. Times are the least CPU time of several runs.
"""

import importlib
import sys
import time
import timeit
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from conventional.entropysplit import entropysplit as loop_over_features
from numpy.typing import NDArray

ROOT = Path(__file__).parents[1]
SMALL_NODES = [(2, 1, 2), (5, 3, 2), (10, 5, 3), (10, 13, 2), (20, 8, 2), (40, 13, 2), (40, 13, 40)]

Array = NDArray[Any]


def seconds(function: Callable[..., object], *arguments: object, calls: int = 1, runs: int = 3) -> float:
    timer = timeit.Timer(lambda: function(*arguments), timer=time.process_time)
    return min(timer.repeat(runs, calls)) / calls


def node(n: int, d: int, classes: int) -> tuple[Array, Array, Array]:
    rng = np.random.default_rng(0)
    return rng.normal(size=(n, d)), rng.permutation(n) % classes, rng.uniform(0.1, 1, n)


def compare_splitters(entropysplit: Callable[..., Any]) -> None:
    digits = np.loadtxt(ROOT / "data" / "digits.csv", delimiter=",", skiprows=1)
    nodes = [node(*size) for size in SMALL_NODES]
    nodes += [(digits[:, :-1], digits[:, -1].astype(int), np.ones(len(digits))), node(100_000, 50, 2)]

    print("   rows features classes   given (us)    loop (us)  speed-up  peak (MB)")
    for X, y, weights in nodes:
        tracemalloc.start()
        split = entropysplit(X, y, weights)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        expected = loop_over_features(X, y, weights)
        assert expected is not None and abs(split[2] - expected[2]) < 1e-9

        calls, runs = (50, 15) if len(y) <= 40 else (1, 3)
        given = seconds(entropysplit, X, y, weights, calls=calls, runs=runs)
        loop = seconds(loop_over_features, X, y, weights, calls=calls, runs=runs)
        size = f"{len(y):7} {X.shape[1]:8} {len(set(y)):7}"
        print(f"{size} {given * 1e6:12.0f} {loop * 1e6:12.0f} {loop / given:9.1f} {peak / 1e6:10.1f}")


def compare_learners(id3tree: Callable[..., Any]) -> None:
    # Imported by name because scikit-learn ships no type annotations.
    make_classification = importlib.import_module("sklearn.datasets").make_classification
    learner = importlib.import_module("sklearn.tree").DecisionTreeClassifier(criterion="entropy")

    print("\nFull tree on 10,000 x 20\nclasses  id3tree (s)  scikit-learn (s)  ratio")
    for classes in (2, 5, 10):
        X, y = make_classification(10_000, 20, n_informative=8, n_classes=classes, random_state=0)
        ours, theirs = seconds(id3tree, X, y), seconds(learner.fit, X, y)
        print(f"{classes:7} {ours:12.2f} {theirs:17.2f} {ours / theirs:6.1f}")


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT / "reference" / "ensembles"))
    compare_splitters(importlib.import_module("entropysplit").entropysplit)
    compare_learners(importlib.import_module("id3tree").id3tree)
