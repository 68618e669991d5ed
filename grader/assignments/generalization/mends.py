"""Runs in the worker. Each mend calls a student's function as a harness does, and undoes one slip."""

import inspect
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from ...trees import trim
from ...worker.statements import is_submitted
from . import harness
from .harness import Function

LOGS = [getattr(module, name) for module in (np, math) for name in ("log", "log2", "log10")]


class Chain:
    """Harnesses that nest: `CHAIN.trimmed.swapped_pair` has `trimmed` call the mended function."""

    def __init__(self, *steps: Function) -> None:
        self.steps = steps

    def __getattr__(self, name: str) -> Chain:
        if name.startswith("_"):
            raise AttributeError(name)
        return Chain(*self.steps, (vars(trim) | vars(harness) | globals())[name])

    def __call__(self, function: Function, *args: Any) -> Any:
        for step in reversed(self.steps):
            function = partial(step, function)
        return function(*args)


CHAIN = Chain()


def _namespaces(function: Function) -> list[dict[str, Any]]:
    """Those of the student's files that the function can reach."""
    found: dict[int, dict[str, Any]] = {}
    queue: list[Any] = [function]
    for value in queue:
        if isinstance(value, partial):
            queue += [value.func, *value.args]
            continue
        if inspect.isclass(value):
            queue += filter(inspect.isfunction, vars(value).values())
        if inspect.ismodule(value) or inspect.isfunction(value):
            namespace = vars(value) if inspect.ismodule(value) else value.__globals__
            if is_submitted(namespace) and id(namespace) not in found:
                found[id(namespace)] = namespace
                queue += namespace.values()
    return list(found.values())


@contextmanager
def _replacing(
    namespaces: list[dict[str, Any]], is_it: Callable[[str, Any], bool], wrapper: Function
) -> Iterator[None]:
    """For a while, each function that `is_it` picks is called through the wrapper."""
    places = [(each, *item) for each in namespaces for item in each.items() if is_it(*item)]
    for namespace, name, value in places:
        namespace[name] = partial(wrapper, value)
    try:
        yield
    finally:
        for namespace, name, value in places:
            namespace[name] = value


def _calling(function: Function, name: str, wrapper: Function, *args: Any) -> Any:
    """Calls the function, while its own calls of `name` go through the wrapper."""
    with _replacing(_namespaces(function), lambda key, value: key == name and callable(value), wrapper):
        return function(*args)


# Any function


def swapped_pair(function: Function, *args: Any) -> Any:
    first, second = function(*args)
    return (second, first) if np.ndim(first) < np.ndim(second) else (first, second)


def finite_logs(function: Function, *args: Any) -> Any:
    def log(plain: Function, p: Any, *more: Any, **options: Any) -> Any:
        return plain(p + 1e-300 * (p == 0), *more, **options)

    namespaces = [*_namespaces(function), vars(np), vars(math)]
    with _replacing(namespaces, lambda _, value: any(value is each for each in LOGS), log):
        return function(*args)


# generate


def examples_in_columns(generate: Function, k: int, m: int) -> Any:
    X, y = generate(k, m)
    return np.transpose(X), y


def labels_in_a_matrix(generate: Function, k: int, m: int) -> Any:
    X, y = generate(k, m)
    return X, np.ravel(y)


def labels_in_last_column(generate: Function, k: int, m: int) -> Any:
    table = np.array(generate(k, m), float)
    return table[:, :-1], table[:, -1]


def minus_ones(generate: Function, k: int, m: int) -> Any:
    return tuple(np.where(np.equal(each, -1), 0, each) for each in generate(k, m))


def first_example_only(generate: Function, k: int, m: int) -> Any:
    if np.any(np.atleast_2d(generate(k, 30)[0])[1:]):
        return generate(k, m)
    rows, labels = zip(*(generate(k, 1) for _ in range(m)), strict=True)
    return np.reshape(rows, (m, k)), np.ravel(labels)


# predict


def first_row_only(predict: Function, T: Any, X: Any) -> Any:
    first = np.ravel(predict(T, X))
    if first[1:].any():
        return first
    return np.concatenate([np.ravel(predict(T, row[None])) for row in X])


def predictions_in_a_matrix(predict: Function, T: Any, X: Any) -> Any:
    return (
        np.squeeze(result, int(result.shape[1] == 1))
        if (result := np.array(predict(T, X))).ndim > 1
        else result
    )


def reads_nodes_in_rows(predict: Function, T: Any, X: Any) -> Any:
    return predict(T.T, X)


def indexes_with_floats(predict: Function, T: Any, X: Any) -> Any:
    whole = T.astype(int).astype(object)
    whole[2] = T[2]
    with suppress(IndexError, TypeError):
        return predict(T, X)
    with suppress(IndexError, TypeError):
        return predict(whole, X)
    return predict(T.astype(int), X)  # Only an array of integers can index many rows at once.


def ones_go_left(predict: Function, T: Any, X: Any) -> Any:
    return predict(T, 1 - X)


# fit and fit_own


def _with_matrix(mend: Callable[[Any], Any], learner: Function, X: Any, y: Any) -> Any:
    """Mends the tree that it returns, and the one that it hands to `predict` for its training error."""

    def predict(plain: Function, T: Any, *args: Any) -> Any:
        return plain(mend(np.array(T, float)), *args)

    try:
        T, error = _calling(learner, "predict", predict, X, y)
    except Exception:  # Its `predict` may be one of its own, which expects the slip.
        T, error = learner(X, y)
    return mend(np.array(T, float)), error


def nodes_in_rows(learner: Function, X: Any, y: Any) -> Any:
    return _with_matrix(lambda T: T if len(T) == 6 else T.T, learner, X, y)


def children_swapped(learner: Function, X: Any, y: Any) -> Any:
    return _with_matrix(lambda T: T[[0, 1, 2, 4, 3, 5]], learner, X, y)


def other_mark_for_no_link(learner: Function, X: Any, y: Any) -> Any:
    return _with_matrix(lambda T: np.vstack([T[:3], np.fmax(T[3:], 0)]), learner, X, y)


def features_from_one(learner: Function, X: Any, y: Any) -> Any:
    return _with_matrix(lambda T: np.vstack([T[0], T[1] - (T[3] > 0), T[2:]]), learner, X, y)


def cuts_at_one(learner: Function, X: Any, y: Any) -> Any:
    return _with_matrix(lambda T: np.vstack([T[:2], np.where(T[2] == 1, 0.5, T[2]), T[3:]]), learner, X, y)


def lower_is_better(split_score: Function, x: Any, y: Any) -> Any:
    return -split_score(x, y)


def takes_lowest_score(fit_own: Function, X: Any, y: Any) -> Any:
    return _calling(fit_own, "split_score", lower_is_better, X, y)


# estimate_error


def share_that_is_right(estimate_error: Function, T: Any, k: int, n: int) -> Any:
    return 1 - estimate_error(T, k, n)


def count_of_mistakes(estimate_error: Function, T: Any, k: int, n: int) -> Any:
    return estimate_error(T, k, n) / n


def percentage(estimate_error: Function, T: Any, k: int, n: int) -> Any:
    return estimate_error(T, k, n) / 100


def one_example_counts(estimate_error: Function, T: Any, k: int, n: int) -> Any:
    if any(round(estimate_error(T, k, 40), 6) not in (0, 1 / 40, 1) for _ in range(3)):
        return estimate_error(T, k, n)
    return np.mean([estimate_error(T, k, 1) for _ in range(n)])


# gap_curve


def calls_fit(gap_curve: Function, *args: Any) -> Any:
    own = import_module("fit").fit
    with _replacing(_namespaces(gap_curve), lambda _, value: value is own, lambda _, *data: args[-1](*data)):
        return gap_curve(*args)


def curve_by_size(gap_curve: Function, k: int, sizes: list[int], *args: Any) -> Any:
    curve = dict(gap_curve(k, sizes, *args).items())
    return [curve[m] for m in sizes]


def stops_after_first(gap_curve: Function, k: int, sizes: list[int], repeats: int, *args: Any) -> Any:
    seen = []

    def leaf(X: Any, y: Any) -> Any:
        seen.append(len(y))
        return np.zeros((6, 1)), 0.0

    gap_curve(2, [2, 3], 2, 1, leaf)
    if set(seen) != {2}:
        return gap_curve(k, sizes, repeats, *args)
    return [np.mean([gap_curve(k, [m], 1, *args) for _ in range(repeats)]) for m in sizes]
