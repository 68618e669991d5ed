"""Slips in the arguments and results of `update` that can be undone."""

import math
from collections.abc import Callable
from typing import Any

from ....engine.checks import Repair
from ....engine.results import Diagnosis
from ....trees.values import as_numbers
from .cases import FIRST_MOVE, RESULTS, close
from .diagnoses import COUNTS_MOVED, ORDER

Call = Callable[..., Any]
RUNS = "runs"  # The check against which a crash or a slip of form counts.
TRUTH = [FIRST_MOVE.truth[name] for name in RESULTS]


def _numbers(value: Any) -> list[float]:
    numbers = as_numbers(value)
    return numbers.tolist() if numbers is not None and numbers.ndim == 1 else []


def _places(call: Call) -> list[int | None]:
    """Where each of the right results stands among those returned for the first move."""
    numbers = _numbers(call(*FIRST_MOVE.arguments, via=None))
    return [next((at for at, got in enumerate(numbers) if close(got, true)), None) for true in TRUTH]


def _reordered(call: Call, *args: Any) -> Any:
    """Two results may be wrong as well. They take the places that are left, in order."""
    places, value = _places(call), call(*args)
    if places.count(None) > 2 or not isinstance(value, list | tuple) or len(value) != len(RESULTS):
        return value
    left = (place for place in range(len(RESULTS)) if place not in places)
    return [value[next(left) if place is None else place] for place in places]


def _filled(call: Call, *args: Any) -> Any:
    """What is missing cannot be judged, and so fails."""
    places, numbers = _places(call), _numbers(value := call(*args))
    if not len(numbers) == len(RESULTS) - places.count(None) < len(RESULTS):
        return value
    return [math.nan if place is None else numbers[place] for place in places]


def _counting_moved(call: Call, i: Any, *args: Any) -> Any:
    first, *others = FIRST_MOVE.arguments
    numbers = _numbers(call(first + 1, *others, via=None))
    is_shown = len(numbers) == len(TRUTH) and all(map(close, numbers[:2], TRUTH[:2], strict=True))
    return call(i + 1 if is_shown and not isinstance(i, str) else i, *args)


REPAIRS = (
    Repair(Diagnosis("results-out-of-order", f"Their order must be {ORDER}."), RUNS, _reordered),
    Repair(Diagnosis("results-missing", f"The next call needs all six results: {ORDER}."), RUNS, _filled),
    Repair(Diagnosis(COUNTS_MOVED.label, COUNTS_MOVED.hint), "mean_left", _counting_moved),
)
