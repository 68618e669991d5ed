"""What a course imports to declare its own exercises. These names are stable; see docs/exercises.md."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from .engine.checks import Assignment, Check, Exercise, Wrong
from .engine.feedback.display import show
from .engine.results import Diagnosis, Fault, Note
from .engine.student import Student
from .homework.bagging import bagging, forest
from .homework.boosting import adaboost, gradient_boosting
from .homework.data import Data
from .homework.helpers.choosing import best_split
from .homework.helpers.measuring import gain, impurity
from .homework.helpers.partition import partition
from .homework.pruning import pruning
from .homework.trees import tree
from .trees.rules import Rules
from .trees.values import TOLERANCE, Array, as_numbers, misshapen

__all__ = [
    "Assignment",
    "Check",
    "Data",
    "Diagnosis",
    "Exercise",
    "Fault",
    "Note",
    "Rules",
    "Student",
    "Wrong",
    "adaboost",
    "bagging",
    "best_split",
    "compare",
    "forest",
    "gain",
    "gradient_boosting",
    "impurity",
    "numbers",
    "partition",
    "pruning",
    "show",
    "tree",
    "with_checks",
]


def compare(got: Any, expected: Any, message: str = "The result is wrong.") -> Iterator[Fault]:
    """Yields a fault unless they agree. Numbers may differ by rounding, and a list may be an array."""
    if not _agree(got, expected):
        yield Fault(message, got=show(got), expected=show(expected))


def numbers(value: Any, shape: tuple[int, ...] = ()) -> Array:
    """A student's result as finite floats of this shape. Anything else ends the case with a fault."""
    array = _shaped(value, shape)
    if array is None or not np.isfinite(array).all():
        raise misshapen(value, f"finite numbers in the shape {shape}" if shape else "one finite number")
    return array


def with_checks(assignment: Assignment, exercise: str, *checks: Check) -> Assignment:
    """The same assignment, with more checks at the end of one exercise."""
    names = [each.name for each in assignment.exercises]
    if exercise not in names:
        raise ValueError(f"There is no exercise {exercise!r}. Choose from: {', '.join(names)}.")
    exercises = (
        replace(each, checks=(*each.checks, *checks)) if each.name == exercise else each
        for each in assignment.exercises
    )
    return replace(assignment, exercises=tuple(exercises))


def _shaped(value: Any, shape: tuple[int, ...]) -> Array | None:
    array = as_numbers(value)
    if array is not None and not shape and array.size == 1:
        return array.reshape(())
    return array if array is not None and array.shape == shape else None


def _agree(got: Any, expected: Any) -> bool:
    if (right := as_numbers(expected)) is not None:
        if (array := _shaped(got, right.shape)) is None:
            return False
        is_count = np.asarray(expected).dtype.kind != "f"  # However large, it may not be one off.
        return np.allclose(array, right, rtol=0 if is_count else TOLERANCE, atol=TOLERANCE, equal_nan=True)
    got, expected = (each.tolist() if isinstance(each, np.ndarray) else each for each in (got, expected))
    if isinstance(expected, list | tuple):
        return (
            isinstance(got, list | tuple)
            and len(got) == len(expected)
            and all(map(_agree, got, expected, strict=True))
        )
    if isinstance(expected, dict):
        has_keys = isinstance(got, dict) and got.keys() == expected.keys()
        return has_keys and all(_agree(got[key], expected[key]) for key in expected)
    if isinstance(expected, complex | np.complexfloating):
        is_number = isinstance(got, int | float | complex | np.number)
        return is_number and _agree([got.real, got.imag], [expected.real, expected.imag])
    return not isinstance(got, list | tuple | np.ndarray) and np.array_equal(got, expected)
