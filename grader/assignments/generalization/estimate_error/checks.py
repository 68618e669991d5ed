"""`estimate_error`, against the exact error of each tree."""

from collections.abc import Iterator
from dataclasses import replace

from ....engine.checks import Check, Exercise
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.values import TOLERANCE, as_number, is_close, misshapen
from ..confidence_bounds import plausible_range
from ..distribution import distribution
from ..fit.result import usable_fit
from ..generate.checks import TIME_FACTOR, repeated
from .cases import REPEATED, Estimate, fitted_cases, given_cases, share_cases, size_cases, unchanged_cases
from .diagnoses import RULES, Estimated
from .repairs import REPAIRS

FUNCTION = "estimate_error"


def is_share(estimate: float, exact: float, n: int) -> bool:
    """Whether n examples could give it. The exact error is accepted too."""
    return is_close(estimate, exact) or is_close(estimate, round(estimate * n) / n)


def judge(student: Student, case: Estimate) -> Iterator[Fault]:
    own = usable_fit(student, case.training) if case.training else None
    tree, n = own.tree if own else case.tree, case.n
    for node in tree.inner:  # `fit` may return any cut, but other functions are promised this one.
        node.cut = 0.5 if 0 <= node.cut < 1 else node.cut
    value = student.call(FUNCTION, tree.write(), case.k, n, time_factor=TIME_FACTOR)
    if (got := as_number(value)) is None:
        raise misshapen(value, "one number")
    exact = distribution(case.k).error(tree)
    low, high = plausible_range(exact, n) + (-TOLERANCE, TOLERANCE)  # noqa: RUF005
    evidence = Estimated(got, lambda estimate: low <= estimate <= high)
    if not low <= got <= high:
        fault = Fault(
            "The tree's exact error is {exact:.4f}. The estimate is further from it than chance allows.",
            expected=f"from {max(low, 0):.4f} to {min(high, 1):.4f}",
            unless=("share", "given"),
            code="implausible-estimate",
            params={"exact": exact},
        )
    elif not is_share(got, exact, n):
        message = "No share of {n} examples has this value."
        fault = Fault(message, "size", expected=f"a multiple of 1/{n}", code="not-a-share", params={"n": n})
    else:
        return
    yield RULES.explain(evidence, replace(fault, got=f"{got:.6g}"), ())


def judge_each(student: Student, cases: list[Estimate]) -> Iterator[Fault]:
    return (fault for case in cases for fault in judge(student, case))


def judge_fresh(student: Student, case: Estimate) -> Iterator[Fault]:
    first, *others = map(as_number, repeated(student, FUNCTION, case.tree.write(), case.k, case.n))
    if (
        first is not None
        and set(others) == {first}
        and not is_close(first, distribution(case.k).error(case.tree))
    ):
        message = "All of {calls} calls gave the same estimate, so its examples are not fresh."
        params, unless = {"calls": len(others) + 1}, ("share", "given", "size")
        yield Fault(message, got=f"{first:.6g}", unless=unless, code="same-estimate", params=params)


ESTIMATE_ERROR = Exercise(
    "estimate_error",
    "Estimate the true error",
    10,
    "estimate_error.py",
    (FUNCTION,),
    (
        Check("share", "It returns the share that is labelled wrongly", judge_each, share_cases, 2, True),
        Check("given", "It is near the exact error of given trees", judge, given_cases, 3),
        Check("fitted", "It is near the exact error of your own trees", judge, fitted_cases, 3),
        Check("size", "It uses n examples", judge, size_cases, 1),
        Check("fresh", "Each call draws new examples", judge_fresh, lambda _: [REPEATED], 0.5, random=True),
        Check("arguments", "The tree is left as it was", judge, unchanged_cases, 0.5),
    ),
    uses=("generate", "predict"),
    repairs=REPAIRS,
)
