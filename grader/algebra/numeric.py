"""Evaluates trees at numbers, to find where two formulas differ."""

import math
from collections.abc import Callable
from typing import Any

from .notation import LABEL, SIDES, Tree

# Values for the free symbols, with the lists of labels under "left" and "right".
Point = dict[str, Any]

LOG_BASES = (2, math.e)  # The readings of a bare log. The one that makes an answer right is taken.
OPERATIONS: dict[str, Callable[..., float]] = {
    "+": lambda *terms: math.fsum(terms),
    "*": lambda *factors: math.prod(factors),
    "^": math.pow,
    "ln": math.log,
    "exp": math.exp,
    "abs": abs,
    "ceil": lambda value: float(math.ceil(round(value, 9))),
    "floor": lambda value: float(math.floor(round(value, 9))),
}


def evaluate(tree: Tree, point: Point, log_base: float = 2) -> float:
    if not isinstance(tree, list):
        return float(point[tree] if isinstance(tree, str) else tree)
    operator, *operands = tree
    if operator in SIDES:
        labels = (label for side in SIDES[operator] for label in point[side])
        return math.fsum(evaluate(operands[0], point | {LABEL: label}, log_base) for label in labels)
    values = [evaluate(operand, point, log_base) for operand in operands]
    return math.log(values[0], log_base) if operator == "log" else OPERATIONS[operator](*values)


def refute(
    answer: Tree, key: Tree, definitions: dict[str, Tree], points: list[Point], tolerance: float
) -> dict[str, Any] | None:
    """The first point at which the answer differs from the key, with both values; None if there is none.

    `definitions` gives further symbols in terms of earlier ones. Points at which the key has no value are
    passed over. One at which only the answer has none is the last resort, and "got" is then None.
    """
    found = [_first_difference(answer, key, definitions, points, tolerance, base) for base in LOG_BASES]
    return found[0] if all(found) else None


def _first_difference(
    answer: Tree, key: Tree, definitions: dict[str, Tree], points: list[Point], tolerance: float, base: float
) -> dict[str, Any] | None:
    gaps = []
    for free in points:
        point = dict(free)
        for name, tree in definitions.items():
            point[name] = evaluate(tree, point)
        got, expected = _value(answer, point, base), _value(key, point, base)
        if expected is None:
            continue
        difference = {"point": point, "got": got, "expected": expected}
        if got is None:
            gaps.append(difference)
        elif not math.isclose(got, expected, rel_tol=tolerance, abs_tol=tolerance):
            return difference
    return gaps[0] if gaps else None


def _value(tree: Tree, point: Point, log_base: float) -> float | None:
    try:
        value = evaluate(tree, point, log_base)
    except ArithmeticError, ValueError:
        return None
    return value if math.isfinite(value) else None
