"""`bestsplit`: the best cut of one sorted feature."""

from collections.abc import Iterator
from dataclasses import replace

from ....engine.checks import Check, Exercise, Wrong, special
from ....engine.feedback.display import show
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.values import is_close
from . import scaling
from .cases import (
    FUNCTION,
    Feature,
    as_pair,
    cut_cases,
    end_cases,
    equal_cases,
    loss_cases,
    read_pair,
    step,
    step_cases,
)
from .diagnoses import explain
from .repairs import REPAIRS


def judge(student: Student, case: Feature) -> Iterator[Fault]:
    return case.faults(student.call(FUNCTION, case.f, case.y))


def judge_cut(student: Student, case: Feature) -> Iterator[Fault]:
    """The loss waits for its own check, as a wrong one that moves the cut must cost once."""
    return (fault for fault in judge(student, case) if fault.rule != "loss")


def judge_idea(student: Student, case: Feature) -> Iterator[Fault]:
    """With a slip, a search still comes within a place of a plain step in the labels, or finds its loss."""
    if case.best and case.y[-1] - case.y[0] > 1:
        cut, loss = read_pair(student.call(FUNCTION, case.f, case.y))
        if abs((case.f <= cut).sum() - case.best) > 1 and not (loss and is_close(loss, case.loss(case.best))):
            message = "The labels jump at one place only, and the cut is not near it."
            expected = f"a cut of {case.f[case.best - 1 : case.best + 1].mean():g}"
            yield Fault(message, None, f"a cut of {cut:g}", expected, code="step-missed")


def judge_loss(student: Student, case: Feature) -> Iterator[Fault]:
    """A loss with a slip in it, which may be what moved the cut, still grows as the square of the labels."""
    try:
        doubled = as_pair(student.call(FUNCTION, case.f, 2 * case.y)) or (0, 0)
        cut, loss = read_pair(value := student.call(FUNCTION, case.f, case.y))
    except Wrong as wrong:
        yield replace(wrong.fault, unless=("cut",))
        return
    yield from (fault for fault in case.faults(value) if fault.rule != "loss")
    size = int((case.f <= cut).sum())
    if 0 < size < len(case.f) and not is_close(loss, case.loss(size)):
        yield Fault(
            "The loss that is returned is not that of the cut.",
            got=show(value),
            expected=f"the loss {case.loss(size):.9g} for that cut",
            unless=("cut",) if loss and is_close(doubled[1], 4 * loss) else (),
            code="wrong-loss",
        )


def judge_equal(student: Student, case: Feature) -> Iterator[Fault]:
    causes = ("ends",) if case.best in (1, len(case.f) - 1) else ()
    try:
        faults = list(special(judge)(student, case))
    except Wrong as wrong:
        faults = [wrong.fault]
    return (replace(fault, unless=(*fault.unless, *causes)) for fault in faults if isinstance(fault, Fault))


CART_SPLIT = Exercise(
    "cart_split",
    "Find the best cut in linear time",
    6,
    "cart.py",
    (FUNCTION,),
    (
        Check(
            "search", "The cut follows the labels", judge_idea, step_cases, 0, essential=True, central=True
        ),
        Check("cut", "The cut has the lowest loss", judge_cut, cut_cases, 1.5),
        Check("loss", "The loss is that of the cut", judge_loss, lambda rng: [next(loss_cases(rng))], 0.75),
        Check("ends", "The first and the last cut count too", special(judge), end_cases, 0.5),
        Check("equal", "No cut parts equal values", judge_equal, equal_cases, 1),
        Check(
            "arguments",
            "The arguments are left as they were",
            judge,
            loss_cases,
            0.25,
        ),
        Check(
            "linear",
            "The work grows in step with n",
            scaling.judge,
            lambda rng: [scaling.SizedInputs(step, int(rng.integers(2**63)))],
            2,
            timed=True,
        ),
    ),
    uses=("update",),
    explain=explain,
    repairs=REPAIRS,
)
