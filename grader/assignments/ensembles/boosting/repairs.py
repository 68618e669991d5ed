"""Slips in the form of a boosted model, and in its labels, that can be undone."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ....engine.checks import Repair, proof_by
from ....engine.results import Diagnosis
from ....engine.student import Student
from ....trees.boosting import alphas_of
from ....trees.tree import Tree
from ....trees.values import Array, as_number, as_numbers
from ..probing import tree_in
from ..slips import beginners_repairs
from .cases import FUNCTION, balanced_cases, on_line, read_model, train

Call = Callable[..., Any]


def _items(value: Any) -> list[Any] | None:
    return list(value) if isinstance(value, list | tuple) else None


def _swapped(call: Call, *args: Any) -> Any:
    value = call(*args)
    pairs = [_items(pair) or [] for pair in _items(value) or ()]
    is_swapped = all([as_number(each) is None for each in pair] == [True, False] for pair in pairs)
    return [pair[::-1] for pair in pairs] if pairs and is_swapped else value


def _zipped(call: Call, *args: Any) -> Any:
    """Either list may come first, and the alphas may have room for rounds that never came."""
    parts = _items(value := call(*args)) or []
    for first, second in (parts, parts[::-1]) if len(parts) == 2 else ():
        alphas, trees = as_numbers(first), _items(second)
        if alphas is not None and alphas.ndim == 1 and trees is not None and len(alphas) >= len(trees):
            return list(zip(alphas.tolist(), trees, strict=False))
    return value


def _first_two(call: Call, *args: Any) -> Any:
    value = call(*args)
    rounds = [_items(each) or [] for each in _items(value) or ()]
    is_longer = all(len(each) > 2 and as_number(each[0]) is not None for each in rounds)
    return [each[:2] for each in rounds] if rounds and is_longer else value


def _with_alphas(call: Call, X: Array, y: Array, *options: Any) -> Any:
    """Copies of one tree get equal alphas, as any others would pass for a sign of boosting."""
    matrices = _items(value := call(X, y, *options)) or []
    trees = [tree for T in matrices if (tree := tree_in(T, X.shape[1]))]
    if not trees or len(trees) < len(matrices):
        return value
    alphas = alphas_of(trees, X, y)
    if len({tree.predict(X).tobytes() for tree in trees}) == 1:
        alphas = alphas[:1] * len(trees)
    return list(zip(alphas, matrices, strict=True))


def _without_first(call: Call, X: Array, y: Array, *options: Any) -> Any:
    nt = options[0] if options else len(call(X, y))
    model = call(X, y, nt + 1, *options[1:])
    return model[1:] or model  # It may have stopped at a perfect first tree.


def _renamed(tree: Tree, names: dict[float, float]) -> Array:
    matrix = tree.write()
    matrix[0] = [names.get(label, label) for label in matrix[0]]
    return matrix


def _with_labels(labels: tuple[int, int], call: Call, X: Array, y: Array, *options: Any) -> Any:
    own, places = np.unique(y, return_inverse=True)
    model = read_model(call(X, np.array(labels)[places], *options), X.shape[1])
    return [(alpha, _renamed(tree, dict(zip(labels, own, strict=True)))) for alpha, tree in model]


def _restored(call: Call, X: Array, y: Array, *options: Any) -> Any:
    """Either label may have become +1. The first tree shows which, as it is right more often than not."""
    model, (low, high) = read_model(value := call(X, y, *options), X.shape[1]), np.unique(y)
    if not model or any(abs(node.prediction) != 1 for _, tree in model for node in tree.nodes):
        return value
    if np.mean((model[0][1].predict(X) == 1) == (y == high)) < 0.5:
        low, high = high, low
    return [(alpha, _renamed(tree, {-1: low, 1: high})) for alpha, tree in model]


OUT_OF_ORDER = Diagnosis("results-out-of-order", "Each pair has its tree first. The order is (alpha, tree).")
TWO_LISTS = Diagnosis(
    "pairs-unzipped", "The alphas and the trees come apart. Return one list of (alpha, tree) pairs."
)
EXTRAS = Diagnosis("results-too-many", "Of each round, only the alpha and the tree are due.")
NO_ALPHAS = Diagnosis("alphas-missing", "It returns the trees alone. The vote needs each tree's alpha too.")
NOT_RESTORED = Diagnosis(
    "labels-not-restored", "The trees predict -1 and +1. They must predict the labels of y."
)


def of_pairs(check: str) -> tuple[Repair, ...]:
    slips = (OUT_OF_ORDER, _swapped), (TWO_LISTS, _zipped), (EXTRAS, _first_two)
    return tuple(Repair(diagnosis, check, around, FUNCTION) for diagnosis, around in slips)


def _renaming(low: int, high: int) -> Repair:
    hint = f"This goes away if the labels are named {low} and {high}. Ask only whether two labels are equal."
    return Repair(Diagnosis("depends-on-label-values", hint), "labels", partial(_with_labels, (low, high)))


@proof_by
def _goes_on(student: Student) -> bool:
    return len(train(student, student.fit(balanced_cases(3)[0]))) > 1


@proof_by
def _moves_on(student: Student) -> bool:
    """Whether its first three trees keep to their rounds. Here the second must differ from the first."""
    case = student.fit(on_line([1, 1, -1, -1, 1], 3, 1))
    model = train(student, case)
    return len(model) == 3 and all(fault.rule == "alphas" for fault in case.faults(model))


TWICE = Diagnosis(
    "first-tree-twice", "The first tree is there twice: one is grown before the loop, on the same weights."
)
OF_ADABOOST = (
    *of_pairs("first"),
    Repair(NO_ALPHAS, "alphas", _with_alphas),
    Repair(TWICE, "rounds", _without_first, proof=_moves_on),
    *beginners_repairs("rounds", _goes_on),
    Repair(NOT_RESTORED, "labels", _restored),
    *(_renaming(*labels) for labels in ((-1, 1), (1, 2), (0, 1))),
)
