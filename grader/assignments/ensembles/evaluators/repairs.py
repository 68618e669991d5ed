"""Slips of an evaluator that can be undone, so that the walk or the vote behind them is still judged."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ....engine.results import Diagnosis
from ....trees.generate import chain, line, split
from ....trees.tree import Node, Tree, read_tree, read_trees
from ....trees.values import Array, as_numbers
from .. import harnesses
from ..repairs import BEGINNERS_SLIPS, NODE_ORDERS, TRANSPOSED_X, Around, Slip, in_source, in_tree, proved
from .cases import PredictCase, changed, vote, walk

Decode = Callable[[float, Array, Array, Array], float]  # From a result, its votes, alphas and all labels.


def _point_by_point(call: Around, model: Any, X: Array) -> Any:
    results = [as_numbers(call(model, x[None])) for x in X]
    return [each.item() if each is not None and each.size == 1 else None for each in results]


def _ends_repeated(call: Around, model: Any, X: Array) -> Any:
    value = call(model, np.vstack([X[:1], X, X[-1:]]))
    results = as_numbers(value)
    return results[1:-1] if results is not None and results.shape[:1] == (len(X) + 2,) else value


def _votes_transposed(call: Around, F: list[Array], X: Array) -> Any:
    """A tree for each point and a point for each tree, which undoes a vote along the wrong axis."""
    votes = np.array([tree.predict(X) for tree in read_trees(F, X.shape[1])])
    return call([chain(column).write() for column in votes.T.tolist()], line(len(F)))


def _first_feature_last(call: Around, T: Array, X: Array) -> Any:
    return call(changed(T, 1, np.where(T[1] == 0, X.shape[1], T[1])), np.hstack([X, X[:, :1]]))


def _leaves_doubled(T: Array, features: int) -> Array:
    tree = read_tree(T, features)
    for leaf in tree.leaves:
        leaf.children = Node(leaf.prediction), Node(leaf.prediction)
    return Tree(tree.root).write()


def _parts(model: list[Any]) -> tuple[list[Array], Array]:
    """The trees and alphas of a forest or of boosted pairs."""
    pairs = [each if isinstance(each, tuple) else (1, each) for each in model]
    return [T for _, T in pairs], np.array([alpha for alpha, _ in pairs], float)


def _mapped(value: Any, n: int, meaning: Callable[[int, float], float]) -> Any:
    numbers = as_numbers(value)
    if numbers is None or numbers.size != n:
        return value
    return np.reshape([meaning(row, each) for row, each in enumerate(numbers.flat)], numbers.shape)


def _relabelled(first: int, step: int, call: Around, model: list[Any], X: Array) -> Any:
    """Renames the labels `first`, `first + step` and so on. For -1 and +1, a result counts by its sign."""
    matrices, _ = _parts(model)
    trees = read_trees(matrices, X.shape[1])
    labels = np.unique([node.prediction for tree in trees for node in tree.nodes])
    names: dict[float, float] = {first + step * index: label for index, label in enumerate(labels)}
    renamed = [changed(T, 0, first + step * np.searchsorted(labels, T[0])) for T in matrices]
    model = [(old[0], T) if isinstance(old, tuple) else T for old, T in zip(model, renamed, strict=True)]
    read = np.sign if first < 0 and len(labels) <= 2 else float
    return _mapped(call(model, X), len(X), lambda _, result: names.get(read(result), np.nan))


def _decoded(decode: Decode, call: Around, model: list[Any], X: Array) -> Any:
    matrices, alphas = _parts(model)
    votes = np.array([tree.predict(X) for tree in read_trees(matrices, X.shape[1])])
    return _mapped(call(model, X), len(X), lambda row, got: decode(got, votes[:, row], alphas, votes))


def _at(position: float, labels: Array) -> float:
    known = np.unique(labels)
    return float(known[int(position)]) if position in range(len(known)) else np.nan


def _with_total(total: float, votes: Array, alphas: Array) -> float:
    return next((label for label in votes if np.isclose(alphas @ (votes == label), total)), np.nan)


def _pairs_swapped(call: Around, model: list[Any], X: Array) -> Any:
    return call(model, X, via=f"{harnesses.__name__}:pairs_swapped")


EACH_ALONE: Slip = None, _point_by_point
END_SKIPPED = Diagnosis(
    "end-point-skipped", "The first or the last point gets no prediction. Check the loop's range."
)
VOTES_TRANSPOSED = Diagnosis(
    "votes-transposed",
    "It works once the table of votes is transposed. Which index picks a tree, and which a point?",
)
ANY: list[Slip] = [
    *BEGINNERS_SLIPS,
    (END_SKIPPED, _ends_repeated),
    (TRANSPOSED_X, lambda call, model, X: call(model, X.T)),
]
WALK: list[Slip] = [
    (None, in_tree(lambda T, _: T[[0, 1, 2, 4, 3, 5]])),
    (None, in_tree(lambda T, _: changed(T, 1, T[1] + 1))),
    (None, in_tree(lambda T, _: changed(T, 2, np.where(T[2] == 0, 1e-300, T[2])))),
    (None, _first_feature_last),
    (None, in_tree(_leaves_doubled)),
    (
        Diagnosis(
            "links-read-from-one", "It looks for each child one column too early. Use the link as it is."
        ),
        in_tree(lambda T, _: changed(T, slice(3, 5), T[3:5] + (T[3:5] > 0))),
    ),
    (
        Diagnosis("tree-read-transposed", "It works once T is transposed. Each node is a column."),
        in_tree(lambda T, _: T.T),
    ),
]
COUNT: list[Slip] = [
    (None, in_source("max_by_votes")),
    (None, in_source("choices_reversed")),
    (VOTES_TRANSPOSED, in_source("stacks_transposed")),
]
LABELS: list[Slip] = [
    (None, partial(_decoded, lambda got, votes, _, __: _at(got, votes))),
    (None, partial(_decoded, lambda got, _, __, labels: _at(got, labels))),
    (None, partial(_decoded, lambda got, votes, alphas, _: _with_total(got, votes, alphas))),
    *((None, partial(_relabelled, first, step)) for first, step in ((0, 1), (1, 1), (-1, 2))),
]
SWAPPED: Slip = (
    Diagnosis("pairs-read-swapped", "It works once each pair is turned round. A pair is (alpha, T)."),
    _pairs_swapped,
)


def _ballot(alphas: list[float] | None) -> PredictCase:
    """Each point has a clear winner, whether alphas count or not, and no tree is always on its side."""
    points = np.array(
        [[1] * 7, [-1] * 7, *(np.roll([1] * 5 + [-1] * 2, 2 * k) * (-1) ** k for k in range(4))]
    )
    return vote([chain(list(votes)).write() for votes in points.T], line(6), alphas)


# Neither a heap nor in preorder, and no point is on a cut.
_TREE = Tree(split(1, 2, split(2, 0, 4, 5, 1), split(3, 4, 6, split(7, -2, 8, 9, 1))))
_POINTS = [[5, 1], [1, -1], [3, 1], [1, 1], [5, -3]]

EVALTREE_REPAIRS = proved(
    {"routing": [*ANY, *WALK, EACH_ALONE], "layout": NODE_ORDERS}, [walk(_TREE.write(), _POINTS)], ["shape"]
)
EVALFOREST_REPAIRS = proved(
    {"majority": [*ANY, *COUNT, (VOTES_TRANSPOSED, _votes_transposed), EACH_ALONE], "plurality": LABELS},
    [_ballot(None)],
    ["shape"],
)
EVALBOOST_REPAIRS = proved(
    {"agreement": [*ANY, SWAPPED, *COUNT, EACH_ALONE], "labels": LABELS},
    [_ballot([1.25, 1.5, 1, 1.125, 1.375, 1.0625, 1.4375])],
    ["shape"],
)
