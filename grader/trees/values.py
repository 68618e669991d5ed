"""Reads numbers out of whatever a student's function returned."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.checks import Wrong
from ..engine.feedback.display import show
from ..engine.results import Fault

Array = NDArray[Any]
TOLERANCE = 1e-6


def as_numbers(value: Any) -> Array | None:
    if not _holds_only_numbers(value):  # NumPy would pad every number to the length of the longest text.
        return None
    try:
        array = np.asarray(value)
        if array.dtype == object:
            array = np.asarray(array.tolist()) if array.size else array.astype(float)
    except ValueError:  # Ragged.
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def _holds_only_numbers(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_holds_only_numbers, value))
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "biuf" or (value.dtype == object and _holds_only_numbers([*value.ravel()]))
    return isinstance(value, (float, int, np.integer, np.floating, np.bool_))


def as_number(value: Any) -> float | None:
    array = as_numbers(value)
    return None if array is None or array.size != 1 else float(array.item())


def is_close(got: float, expected: float) -> bool:
    return abs(got - expected) <= TOLERANCE * max(1.0, abs(expected))


def misshapen(value: Any, expected: str, **numbers: Any) -> Wrong:
    """`expected` is a template for `numbers`. It is a parameter too, to tell one such fault from another."""
    message, params = f"It must return {expected}.", {"expected": expected, **numbers}
    return Wrong(Fault(message, got=show(value), code="wrong-result-type", params=params))
