"""Grading also asks `generate` for a k that the pack has no table of, so that pasting those does not pay."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ....engine.checks import Check, Exercise, Wrong
from ....engine.results import Fault
from ....engine.student import Student
from ..generate.checks import FUNCTION, TIME_FACTOR, Request, draw, judge_idea
from .definition import worked_out

RECORDED_K, K, M = 10, 12, 100


def with_unrecorded_case(generate: Exercise) -> Exercise:
    return replace(generate, checks=tuple(map(_widened, generate.checks)))


def _widened(check: Check) -> Check:
    if check.central:
        return replace(check, judge=_judge_idea)
    return replace(check, cases=lambda rng: [*check.cases(rng), Request(worked_out(K), M)])


def _judge_idea(student: Student, case: Request) -> Iterator[Fault]:
    """Elsewhere a crash costs only one check, however many it happens in."""
    yield from judge_idea(student, case)
    with suppress(Wrong):  # Then k is not to blame.
        draw(student, Request(worked_out(RECORDED_K), M))
        try:
            student.call(FUNCTION, K, M, time_factor=TIME_FACTOR)
        except Wrong:
            message = "It works for k = {known}, but not for k = {k}. It must follow the rule for any k."
            yield Fault(message, code="only-some-k", params={"known": RECORDED_K, "k": K})
