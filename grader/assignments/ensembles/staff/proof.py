"""`cart_update` for staff: the numeric cases, and then a proof for all inputs where the code allows one."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean
from typing import Any

from numpy.random import Generator

from ....algebra.notation import Tree, is_arithmetic
from ....engine.checks import Wrong
from ....engine.limits import Stopped
from ....engine.results import Fault, Note
from ....engine.student import Student
from ....trees.values import TOLERANCE
from ..update import checks as update
from ..update import symbols
from ..update.cases import ARGUMENTS, FUNCTION, RESULTS, Move, MoveSet, Side, close
from .formula_symbols import MOVE
from .marking import PRELOAD, PROVE, REFUTE

TRACE = f"{symbols.__name__}:{symbols.trace.__name__}"

# Each result by its definition: over the old labels, with y_next added on the left and taken off the right.
LEFT_MEAN = "(sum_left(y) + y_next) / (n_left + 1)"
RIGHT_MEAN = "(sum_right(y) - y_next) / (n_right - 1)"
DEFINITIONS = {
    "mean_left": LEFT_MEAN,
    "mean_right": RIGHT_MEAN,
    "s": "sum_left(y^2) + y_next^2",
    "r": "sum_right(y^2) - y_next^2",
    "loss_left": f"(sum_left((y - {LEFT_MEAN})^2) + (y_next - {LEFT_MEAN})^2) / (n_left + 1)",
    "loss_right": f"(sum_right((y - {RIGHT_MEAN})^2) - (y_next - {RIGHT_MEAN})^2) / (n_right - 1)",
}

PROVED = Note("update is proved equal to the definitions, for all inputs.", code="proved")
NOT_TRACED = Note(
    "update was tested on numbers, not proved: it does not run on symbols. That costs nothing.",
    code="not-traced",
)
NOT_PROVED = Note("update was tested on numbers, not proved equal to the definitions.", code="not-proved")


def loss_follows(side: Side, results: dict[str, float]) -> bool:
    """Whether the loss is off only by as much as the student's own mean and sum of squares move it."""
    mean, square_sum, loss = side.truth().values()
    own_mean, own_squares, own_loss = (results[name] for name in side.names)
    count, shift = len(side.after), own_mean - mean
    # A wrong count shows in the mean, and is then usually used for the loss too.
    counts = [other for other in (count - 1, count + 1) if close(own_mean * other, mean * count)]
    # How far the error carries depends on the route: by the squares, the deviations or the old loss.
    errors = [
        own_squares / other - square_sum / count - shift * (own_mean + mean)
        for other in (count, *counts)
        if other
    ]
    errors += [shift * shift + (own_squares - square_sum) / count, shift * (fmean(side.before) - mean)]
    return any(close(own_loss, loss + error) for error in errors)


def _traced(student: Student) -> list[Tree] | None:
    try:
        trees = student.call(FUNCTION, *ARGUMENTS, via=TRACE)
    except Stopped, Wrong:
        return None
    well_formed = isinstance(trees, list) and len(trees) == len(DEFINITIONS)
    return trees if well_formed and all(is_arithmetic(tree, ARGUMENTS) for tree in trees) else None


def _counterexamples(student: Student, unproved: list[list[Tree]]) -> Iterator[Move]:
    """Valid inputs on which a traced result differs from its definition."""
    for tree, definition in unproved:
        if found := student.compute(REFUTE, tree, definition, MOVE.definitions, MOVE.points, TOLERANCE):
            left, right = found["point"]["left"], found["point"]["right"]
            yield Move(tuple(map(float, left + right)), len(left))


def prove(student: Student) -> Iterator[Fault | Note]:
    trees = _traced(student)
    if trees is None:
        yield NOT_TRACED
        return
    pairs = [[tree, MOVE.read(DEFINITIONS[name])] for name, tree in zip(RESULTS, trees, strict=True)]
    try:
        proved = student.compute(PROVE, pairs, MOVE.definitions)
        unproved = [pair for pair, holds in zip(pairs, proved, strict=True) if not holds]
        moves = dict.fromkeys(_counterexamples(student, unproved))
    except Stopped:
        yield NOT_PROVED
        return
    yield NOT_PROVED if unproved else PROVED
    # A trace can mislead, so only what the function really returns may cost a point.
    yield from update.judge(student, MoveSet(list(moves)), loss_follows)


# The proof has no points of its own: it is one more case of the check that makes every move.
_RUNS, _SWEEP, *_OTHERS = update.EXERCISE.checks


def _cases(rng: Generator) -> list[Any]:
    return [*_SWEEP.cases(rng), None]


def _judge(student: Student, case: MoveSet | None) -> Iterator[Fault | Note]:
    return prove(student) if case is None else update.judge(student, case, loss_follows)


EXERCISE = replace(
    update.EXERCISE,
    checks=(
        _RUNS,
        replace(_SWEEP, cases=_cases, judge=_judge),
        *(replace(check, judge=_judge) for check in _OTHERS),
    ),
    preload=PRELOAD,
)
