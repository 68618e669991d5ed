"""Whether the work of `bestsplit` grows in step with n.

Counting arithmetic is quick and exact, but a cast to float escapes it, so a count can only prove a fault.
To pass, the CPU time per point must stay level from a small input to a large one. Comparing a solution
with itself lets a slow linear one pass and makes a fast quadratic one fail, on any machine.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from statistics import median
from typing import Any

import numpy as np
from numpy.random import Generator

from ....engine.checks import Wrong
from ....engine.feedback.large_calls import shown_as
from ....engine.limits import Stopped, TimedOut
from ....engine.results import Fault, Figure
from ....engine.student import Student
from .cases import FUNCTION, Feature
from .diagnoses import PASS_PER_CUT

COUNTED = "treegrade.assignments.ensembles.bestsplit.counting:operations"
COUNT_SIZES = (64, 128)
MAX_EXPONENT = 1.6  # n log n gives 1.2 at these sizes, and n^2 nearly 2.
SMALL, LARGE = 2_000, (64_000, 128_000, 256_000)
# Time per point, as a multiple of that on the small input plus some steps of a plain loop.
LEVEL = (1.3, 1)  # Under this on a large input, it passes at once.
STEEP = (3, 6)  # Over this it fails. In between, it goes on to a larger input.
CURVE_SIZES = (4_000, 8_000)  # Timed only to draw a failure.
STALL_SECONDS = 1.5  # A brief stall of the machine can use up a budget this short.
MAX_STEPS = 500  # Per point on the small input. Being slow there must not earn more time on the large one.


class SizedInputs:
    """Inputs of each size, made when first needed. They share their draws, so only the size differs."""

    def __init__(self, make: Callable[[Generator, int], Feature], seed: int) -> None:
        self.make, self.seed = make, seed
        self.made: dict[int, Feature] = {}

    def __getitem__(self, n: int) -> Feature:
        if n not in self.made:
            self.made[n] = self.make(np.random.default_rng(self.seed), n)
        return self.made[n]


def judge(student: Student, inputs: SizedInputs) -> Iterator[Fault]:
    if fault := _count(student, inputs):
        yield fault
        return
    pace, step = _pace(student, inputs)
    times = {SMALL: pace * SMALL}
    for n in LARGE:
        case, is_second_try = inputs[n], False
        while n not in times:
            budget = n * (STEEP[0] * pace + STEEP[1] * step)
            try:
                value, times[n] = _measure(student, case, budget)
            except TimedOut:
                # Try once more if the budget was short, or if the machine has since slowed down.
                before, (pace, step) = pace, _pace(student, inputs)
                if is_second_try or (budget > STALL_SECONDS and pace < LEVEL[0] * before):
                    yield _too_steep(student, inputs, times | {n: budget})
                    return
                is_second_try = True
        for fault in case.faults(value):
            yield replace(fault, rule=None, unless=("search", "cut", "loss"), call=case.call)
        if student.settings.sandbox:  # Code gets faster there as it runs, so the first pace was too slow.
            pace = min(pace, _pace(student, inputs)[0])
            if n > LARGE[0] and times[n] > n * (STEEP[0] * pace + STEEP[1] * step):
                yield _too_steep(student, inputs, times)
                return
        if times[n] <= n * (LEVEL[0] * pace + LEVEL[1] * step):
            return


def _measure(student: Student, case: Feature, seconds: float) -> tuple[Any, float]:
    with shown_as(case.call):
        return student.measure(FUNCTION, case.f, case.y, seconds=seconds)


def _operations(student: Student, case: Feature) -> int | None:
    try:
        count = student.call(FUNCTION, case.f, case.y, via=COUNTED)
    except Wrong:  # Not all right code can take such labels.
        return None
    return count if isinstance(count, int) and 0 <= count < 2**63 else None


def _count(student: Student, inputs: SizedInputs) -> Fault | None:
    few, many = COUNT_SIZES
    small, large = (_operations(student, inputs[n]) or 0 for n in COUNT_SIZES)
    if min(small, large) < few or math.log2(large / small) <= MAX_EXPONENT:
        return None
    counts: dict[int, float] = {few: small, many: large}
    with suppress(Stopped):
        if count := _operations(student, inputs[few // 2]):
            counts[few // 2] = count
    return Fault(
        "Twice the points take {ratio:.1f} times the arithmetic.",
        code="too-much-arithmetic",
        params={"ratio": large / small},
        got=f"{small:,} operations for {few} points, {large:,} for {many}",
        expected="about twice as many",
        diagnosis=PASS_PER_CUT,
        figures=(_curve("Arithmetic operations against n", "operations", counts),),
        call=inputs[many].call,
    )


def _too_steep(student: Student, inputs: SizedInputs, times: dict[int, float]) -> Fault:
    n = max(times)
    with suppress(Stopped, Wrong):
        for size in CURVE_SIZES:
            times[size] = _measure(student, inputs[size], min(times[n], 1))[1]
    return Fault(
        "The time per point grows with n. It should stay level.",
        code="time-not-linear",
        got=f"{times[SMALL]:.2g} s for {SMALL:,} points, but over {times[n]:.2g} s for {n:,}",
        expected=f"about {times[SMALL] * n / SMALL:.2g} s",
        diagnosis=PASS_PER_CUT,
        figures=(_curve("CPU seconds against n. The last run was cut short", "CPU seconds", times),),
        call=inputs[n].call,
    )


def _pace(student: Student, inputs: SizedInputs) -> tuple[float, float]:
    """CPU seconds per point on the small input, and per step of a plain loop."""
    case, limit, sandbox = inputs[SMALL], student.limits.call_seconds, student.settings.sandbox
    step = _loop_step() * (sandbox.slowness if sandbox else 1)
    runs = [_measure(student, case, limit)[1] for _ in range(3)]
    return min(median(runs) / SMALL, MAX_STEPS * step), step


def _loop_step() -> float:
    """CPU seconds per step of a plain loop over an array, on this machine just now."""
    values, total, steps, start = np.ones(1000), 0.0, 0, time.thread_time()
    while (elapsed := time.thread_time() - start) < 0.003:
        for index in range(len(values)):
            total = (total * index + values[index] ** 2) / (index + 1) - values[index] / 2
        steps += len(values)
    return elapsed / steps


def _curve(caption: str, unit: str, work: dict[int, float]) -> Figure:
    sizes = sorted(work)
    return Figure("curve", caption, {"unit": unit, "n": sizes, "work": [work[n] for n in sizes]})
