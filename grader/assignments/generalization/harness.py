"""Runs in the worker, beside the student's code. It only makes calls, and reports what came of them."""

import copy
import inspect
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from itertools import cycle
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ...trees.trim import trimmed
from ...worker.statements import is_submitted

Function = Callable[..., Any]
CALLS = 15  # If no result has a chance above 0.18, they all agree less than once in 1e10.
LOGARITHM = re.compile(r"log|entr|^l[ng]$", re.IGNORECASE)


def repeated(function: Function, *args: Any) -> list[Any]:
    """Randomness is seeded before each request, so only calls within one can be expected to differ."""
    return [copy.deepcopy(function(*args)) for _ in range(CALLS)]


def column_and_labels(counts: Sequence[int]) -> tuple[Any, Any]:
    """Points with these numbers of (x, y) = (0, 0), (0, 1), (1, 0) and (1, 1)."""
    cells = np.repeat(np.arange(4), counts)
    return cells // 2, cells % 2


def on_each(function: Function, splits: Sequence[Sequence[int]]) -> list[Any]:
    return [function(*column_and_labels(counts)) for counts in splits]


def with_fit(gap_curve: Function, *args: Any) -> tuple[Any, list[Any]]:
    """A graded function can always be imported from its own file, and so can its stand-in."""
    return _watched(gap_curve, args, import_module("fit").fit)


def with_memory(gap_curve: Function, *args: Any) -> tuple[Any, list[Any]]:
    """The last argument is a full tree, in heap order. The learner corrects only its examples' leaves."""

    def by_heart(X: Any, y: Any) -> Any:
        T = np.array(args[-1])
        with suppress(Exception):  # The judge says what is wrong with such examples.
            rows = np.asarray(X, int) @ 2 ** np.arange(args[0])[::-1]
            T[0, T.shape[1] // 2 + rows] = y
        return T, 0.0

    return _watched(gap_curve, args[:-1], by_heart)


def with_script(gap_curve: Function, *args: Any) -> tuple[Any, list[Any]]:
    """The last argument lists what the learner returns, in turn."""
    script = cycle(args[-1])
    return _watched(gap_curve, args[:-1], lambda X, y: copy.deepcopy(next(script)))


def _watched(gap_curve: Function, args: tuple[Any, ...], learner: Function) -> tuple[Any, list[Any]]:
    """The curve, and for each call of the learner its X and its result."""
    calls = []

    def watched(X: Any, y: Any) -> Any:
        rows, result = copy.deepcopy(X), learner(X, y)
        calls.append((rows, trimmed(lambda: result)))
        return result

    return gap_curve(*args, watched), calls


def scored_sizes(fit_own: Function, X: Any, y: Any) -> list[int]:
    """The number of points in each call that it makes of `split_score`."""
    measure, sizes = _code(import_module("own_measure").split_score), []

    def see(frame: FrameType) -> None:
        if frame.f_code is measure:
            sizes.append(len(frame.f_locals[measure.co_varnames[0]]))

    _trace(see, fit_own, X, y)
    return sizes


def takes_logarithms(fit: Function, X: Any, y: Any) -> bool:
    """Whether any code of the student's that runs names a logarithm, or a library's entropy."""
    return any(LOGARITHM.search(name) for code in _own_code_run(fit, X, y) for name in code.co_names)


def shares_growth(fit_own: Function, X: Any, y: Any) -> bool:
    """Whether some function of the student's that `fit` runs leads here to a call of `split_score`."""
    measure, callers = _code(import_module("own_measure").split_score), set[CodeType]()

    def see(frame: FrameType) -> None:
        caller = frame.f_back if frame.f_code is measure else None
        while caller:
            callers.add(caller.f_code)
            caller = caller.f_back

    with suppress(Exception):
        _trace(see, fit_own, X.copy(), y.copy())
    return not callers.isdisjoint(_own_code_run(import_module("fit").fit, X, y))


def _own_code_run(learner: Function, X: Any, y: Any) -> set[CodeType]:
    run = set()

    def see(frame: FrameType) -> None:
        if is_submitted(frame.f_globals):
            run.add(frame.f_code)

    with suppress(Exception):
        _trace(see, learner, X.copy(), y.copy())
    return run


def _code(function: Function) -> CodeType:
    code: CodeType = inspect.unwrap(function).__code__
    return code


def _trace(see: Callable[[FrameType], None], function: Function, *args: Any) -> None:
    """Calls the function, and shows `see` each call of Python code within it."""
    earlier = sys.gettrace()
    sys.settrace(lambda frame, event, value: see(frame))
    try:
        function(*args)
    finally:
        sys.settrace(earlier)
