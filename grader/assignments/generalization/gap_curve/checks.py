"""`gap_curve`, against the exact errors of the very trees that its learner returned."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ....engine.checks import Check, Exercise, Wrong
from ....engine.results import Fault, Figure, Note
from ....engine.student import Student
from ....trees.values import TOLERANCE, Array, as_numbers, misshapen
from .. import harness
from ..confidence_bounds import plausible_range
from ..distribution import distribution
from ..estimate_error.cases import always
from ..estimate_error.checks import is_share
from ..fit.result import FUNCTION as FIT
from ..fit.result import Fitted, usable_fit
from ..generate.checks import TIME_FACTOR
from .cases import Experiment, difference_cases, fresh_cases, mean_cases, own_cases
from .diagnoses import RULES, Curve, explain_use
from .repairs import REPAIRS

FUNCTION = "gap_curve"


def chart(caption: str, sizes: list[int], series: dict[str, list[float]]) -> Figure:
    return Figure("lines", caption, {"x_label": "m", "y_label": "mean gap", "x": sizes, "series": series})


def judge(student: Student, case: Experiment) -> Iterator[Fault | Note]:
    is_own = case.trial is not None and usable_fit(student, case.trial) is not None
    learner = FIT if is_own else "a_learner_of_the_checks"
    call = f"{FUNCTION}({case.k}, {case.sizes}, {case.repeats}, {case.n}, {learner})"
    try:
        for finding in _findings(case, *_run(student, case, is_own), is_own):
            yield replace(finding, call=call) if isinstance(finding, Fault) else finding
    except Wrong as wrong:
        yield replace(wrong.fault, call=call)


def _run(student: Student, case: Experiment, is_own: bool) -> tuple[Array, list[tuple[Array, Fitted]]]:
    args: tuple[Any, ...] = case.k, case.sizes, case.repeats, case.n
    if is_own:
        via = "with_fit"
    elif case.by_heart:
        via, args = "with_memory", (*args, always(False, case.k).write())
    else:
        via, args = "with_script", (*args, case.script)
    match student.call(FUNCTION, *args, via=f"{harness.__name__}:{via}", time_factor=TIME_FACTOR):
        case (value, list(calls)) if all(isinstance(each, tuple) and len(each) == 2 for each in calls):
            curve = as_numbers(value)
        case value:
            curve = None
    if curve is None or curve.shape != (len(case.sizes),):
        raise misshapen(value, "one number for each of the {n} sizes", n=len(case.sizes))
    if not calls:
        raise Wrong(Fault("It never calls the learner that it is given.", code="learner-unused"))
    fits = []
    for rows, result in calls:
        if (X := as_numbers(rows)) is None or X.ndim != 2 or X.shape[1] != case.k:
            message = "The learner must be given an X with k = {k} columns."
            raise Wrong(Fault(message, code="wrong-learner-input", params={"k": case.k}))
        fits.append((X, Fitted.read(result, case.k)))
    return curve, fits


def _findings(
    case: Experiment, curve: Array, fits: list[tuple[Array, Fitted]], is_own: bool
) -> Iterator[Fault | Note]:
    got, expected = [len(X) for X, _ in fits], np.repeat(case.sizes, case.repeats).tolist()
    if sorted(got) != sorted(expected):
        message = "The learner must be called `repeats` times for each size. These are the sizes that it got."
        yield Fault(message, got=f"{got}"[:200], expected=f"{expected}", code="wrong-learner-calls")
        return
    large = [X.tobytes() for X, _ in fits if X.size >= 200]  # Smaller ones can be equal by chance.
    if len(set(large)) < len(large):
        message = "The learner was given the same examples twice."
        yield explain_use(Fault(message, "training", code="same-examples"))

    results = [[result for X, result in fits if len(X) == m] for m in case.sizes]
    training = np.array([[each.error for each in row] for row in results])
    true = np.array([[distribution(case.k).error(each.tree) for each in row] for row in results])
    # Each tree's estimate lies in its own range, so this holds even if they share their fresh examples.
    ranges = plausible_range(true, case.n)
    low = np.abs(np.clip(training, *ranges) - training).mean(1) - TOLERANCE
    high = np.abs(ranges - training).max(0).mean(1) + TOLERANCE
    exact = np.abs(true - training).mean(1)

    figures: tuple[Figure, ...] = ()
    if is_own and (np.abs([curve, exact]) <= 1).all():
        series = {"your estimate": curve.tolist(), "exact": exact.tolist()}
        figures = (
            chart(f"The gap of your fit at k = {case.k}, over {case.repeats} trees each", case.sizes, series),
        )
    if (wrong := np.flatnonzero(~((low <= curve) & (curve <= high)))).size:
        i, evidence = wrong[0], Curve(curve, training, true, case.trial is None and not case.by_heart)
        # A learner may report NaN as its error, which JSON could not hold as a number.
        errors = {"training": str(training[i].round(3).tolist()), "true": true[i].round(3).tolist()}
        fault = Fault(
            "At m = {m}, the trees have training errors {training} "
            "and exact true errors {true}. The result is not their mean gap.",
            got=f"{curve[i]:.6g}",
            expected=f"{exact[i]:.4g}" + f", or from {max(low[i], 0):.3f} to {high[i]:.3f}" * (case.k > 2),
            unless=("mean", "difference") if evidence.is_signed else ("mean", "fresh"),
            code="wrong-mean-gap",
            params={"m": case.sizes[i], **errors},
        )
        yield RULES.explain(evidence, fault, figures)
    elif case.repeats == 1 and not training.any() and not is_share(curve[0], exact[0], case.n):
        message = "The training error is 0, and no share of {n} examples has this value."
        shown, unless = (f"{curve[0]:.6g}", f"a multiple of 1/{case.n}"), ("difference", "mean")
        yield Fault(message, "fresh", *shown, unless=unless, code="not-a-share", params={"n": case.n})
    elif figures:
        message = "Your {functions[0]} agrees with the exact errors of the trees from your {functions[1]}."
        yield Note(message, figures=figures, code="curve-agrees", params={"functions": [FUNCTION, FIT]})


GAP_CURVE = Exercise(
    "gap_curve",
    "Measure the gap against m",
    15,
    "gap_curve.py",
    (FUNCTION,),
    (
        Check("difference", "A gap is |training error - true error|", judge, difference_cases, 3, True),
        Check("mean", "Each size gets the mean of its own gaps", judge, mean_cases, 3.5),
        Check(
            "training",
            "Each tree has new training data",
            judge,
            lambda _: [Experiment(10, [40], 3, 5)],
            2,
            random=True,
        ),
        Check("fresh", "Each estimate uses n fresh examples", judge, fresh_cases, 3),
        Check("own", "The curve agrees with the exact errors of your trees", judge, own_cases, 3),
        Check("arguments", "The sizes are left as they were", judge, difference_cases, 0.5),
    ),
    repairs=REPAIRS,
    uses=("generate", "predict", "fit", "estimate_error"),
)
