"""Slips in what `bestsplit` returns that can be undone."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from ....engine.checks import Repair, proof_by
from ....engine.results import Diagnosis
from ....engine.student import Student
from ....trees.values import Array, as_number
from ..repairs import in_source
from ..slips import beginners_repairs
from .cases import FUNCTION, as_pair, feature, read_pair

Mend = Callable[[Array, Any], Any]  # From f and a result, the result that was meant.

# A slip is undone only if that puts both of these right, so that chance cannot name it.
WITNESSES = (
    feature([10, 12, 14, 16, 18, 20, 22], [0, 1, 0, 1, 0.5, 9, 10]),
    feature([-9, -7, -5, -3, -1], [9, 8, 1, 2.5, 1]),
)


def _swapped(f: Array, value: Any) -> Any:
    return pair[::-1] if (pair := as_pair(value)) else value


def _at_left_value(f: Array, value: Any) -> Any:
    pair = as_pair(value)
    return (f[f < pair[0]].max(), pair[1]) if pair and pair[0] in f and pair[0] > f[0] else value


def _at_position(first: int, f: Array, value: Any) -> Any:
    """`first` is the position that stands for a cut after the first point."""
    pair = as_pair(value)
    return (f[int(pair[0]) - first], pair[1]) if pair and pair[0] - first in range(len(f)) else value


def _with_no_loss(f: Array, value: Any) -> Any:
    return value if (cut := as_number(value)) is None else (cut, math.nan)


def _first_two(f: Array, value: Any) -> Any:
    return value[:2] if isinstance(value, list | tuple) else value


@proof_by
def _finds_cuts(student: Student) -> bool:
    cuts = ((case, read_pair(student.call(FUNCTION, case.f, case.y))[0]) for case in WITNESSES)
    return all((case.f <= cut).sum() == case.best for case, cut in cuts)


def _repair(label: str, hint: str, check: str, mend: Mend) -> Repair:
    return Repair(Diagnosis(label, hint), check, lambda call, f, y: mend(f, call(f, y)), proof=_finds_cuts)


POSITION = "index-not-cut", "That is a position in f. A cut is a value to compare f with."
RIGHT_VALUE = "cut-at-right-value", "That is the first value of the right side, but <= sends it left."
HIGHEST = Diagnosis(
    "highest-loss", "It works once its comparison is turned round. The best cut has the lowest loss."
)
REPAIRS = (
    *beginners_repairs("cut", _finds_cuts),
    Repair(HIGHEST, "cut", in_source("choices_reversed"), proof=_finds_cuts),
    _repair(
        "results-out-of-order", "The loss and the cut are swapped. The cut comes first.", "loss", _swapped
    ),
    _repair("loss-missing", "It returns the cut alone. Its loss is due too.", "loss", _with_no_loss),
    _repair("results-too-many", "Only the cut and its loss are due.", "loss", _first_two),
    _repair(*RIGHT_VALUE, "cut", _at_left_value),
    *(_repair(*POSITION, "cut", partial(_at_position, first)) for first in (0, 1)),
)
