"""`generate`: labels are checked exactly, and features against the chances of the distribution."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ....engine.checks import Check, Exercise, Wrong
from ....engine.feedback.display import show
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.values import Array, as_numbers, misshapen
from .. import harness
from ..confidence_bounds import is_plausible
from ..distribution import REPEAT, Distribution, distribution
from .diagnoses import explain
from .repairs import REPAIRS

FUNCTION = "generate"
TIME_FACTOR = 5  # These calls draw many examples, so they get several times the usual time.
MAX_TABLE = 4  # Up to this k, a sample holds enough of each input to test its chance.


@dataclass(frozen=True)
class Request:
    truth: Distribution
    m: int

    @property
    def size(self) -> tuple[int, int]:
        """k and m."""
        return self.truth.X.shape[1], self.m


def requests(*sizes: tuple[int, int]) -> Callable[[Generator], list[Request]]:
    return lambda _: [Request(distribution(k), m) for k, m in sizes]


def read_examples(value: Any, k: int, m: int) -> tuple[Array, Array]:
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    X, y = map(as_numbers, value) if isinstance(value, tuple | list) and len(value) == 2 else (None, None)
    if X is None or y is None:
        raise misshapen(value, "a pair (X, y) of arrays of numbers")
    if (X.shape, y.shape) != ((m, k), (m,)):
        got, expected = f"{X.shape} and {y.shape}", f"{(m, k)} and {(m,)}"
        message, size = "X and y do not have the right shapes.", {"k": k, "m": m}
        raise Wrong(explain(Fault(message, "shape", got, expected, code="wrong-shapes", params=size), X, y))
    if (strays := np.setdiff1d(np.append(X, y), [0, 1])).size:
        fault = Fault("X and y may hold only 0 and 1.", "shape", show(strays[0]), code="not-binary")
        raise Wrong(explain(fault, X, y))
    return X.astype(int), y.astype(int)


def draw(student: Student, case: Request) -> tuple[Array, Array]:
    return read_examples(student.call(FUNCTION, *case.size, time_factor=TIME_FACTOR), *case.size)


def judge_shape(student: Student, case: Request) -> Iterator[Fault]:
    X, y = draw(student, case)
    if len(y) >= 100 and (X[0] == X).all():
        yield Fault("All the examples are the same.", got=show(X[0]), code="equal-examples")


def judge_labels(student: Student, case: Request) -> Iterator[Fault]:
    return _label_faults(*draw(student, case), case.truth)


def _label_faults(X: Array, y: Array, truth: Distribution) -> Iterator[Fault]:
    expected = truth.labels(X)
    if (wrong := np.flatnonzero(y != expected)).size:
        row = wrong[0]
        message = "{wrong} of the {m} labels are wrong, such as that of {row}."
        params = {"wrong": len(wrong), "m": len(y), "row": X[row].tolist()}
        yield explain(
            Fault(message, "labels", str(y[row]), str(expected[row]), code="wrong-labels", params=params),
            X,
            y,
            expected,
        )


def judge_features(student: Student, case: Request) -> Iterator[Fault]:
    X, y = draw(student, case)
    yield from _label_faults(X, y, case.truth)
    yield from (explain(fault, X, y) for fault in feature_faults(X))


def feature_faults(X: Array) -> Iterator[Fault]:
    """Dependent rows, or one wrong chance, would fail the later tests too, so those are then skipped."""
    m, k = X.shape
    firsts, seconds = X[: m - 1 : 2], X[1::2]
    alike = (firsts[:, :, None] == seconds[:, None, :]).mean(0)
    # Features that are no fair coins agree more often too, which is another rule's fault.
    is_odd = is_plausible(X.mean(0), 1 / 2, m) & ~is_plausible(alike, 1 / 2, len(seconds))
    if is_odd.any():
        i, j = np.unravel_index((is_odd * abs(alike - 1 / 2)).argmax(), alike.shape)
        event, share = "X{a} of one row equals X{b} of the next", float(alike[i, j])
        yield _unlikely("dependent-rows", event, share, 1 / 2, "fresh", a=int(i) + 1, b=int(j) + 1)
        return
    if not is_plausible(X[:, 0].mean(), 1 / 2, m):
        yield _unlikely("unfair-coin", "X1 is 1", X[:, 0].mean(), 1 / 2, "coin")
    repeats = X[:, 1:] == X[:, :-1]
    for event, names, happens, chance in _events(repeats):
        if not is_plausible(happens.mean(), chance, happens.size):
            yield _unlikely("unlikely-repeats", event, happens.mean(), chance, "chain", **names)
            return
    if k <= MAX_TABLE:
        truth = distribution(k)
        shares = np.bincount(truth.index(X), minlength=2**k) / m
        for row in np.flatnonzero(~is_plausible(shares, truth.chances, m))[:1]:
            values, chance = truth.X[row].tolist(), truth.chances[row]
            fault = _unlikely("unlikely-row", "The row is {row}", shares[row], chance, "chain", row=values)
            yield replace(fault, unless=("coin",))


def _events(repeats: Array) -> Iterator[tuple[str, dict[str, int], Array, float]]:
    """Each with its features as the handout numbers them, its independent trials, and its chance."""
    yield "A feature repeats the one before", {}, repeats, REPEAT
    for j, column in enumerate(repeats.T):
        names = {"a": j + 1, "b": j + 2}
        yield "X{b} repeats X{a}", names, column, REPEAT
        if j:
            yield "X{a} and X{b} both repeat", names, column & repeats[:, j - 1], REPEAT**2


def _unlikely(code: str, event: str, share: float, chance: float, rule: str, **params: Any) -> Fault:
    message = event + " too {frequency} for it to be chance."
    params["frequency"] = "often" if share > chance else "seldom"
    return Fault(message, rule, f"{share:.1%} of the time", f"about {chance:.1%}", code=code, params=params)


def judge_fresh(student: Student, case: Request) -> Iterator[Fault]:
    samples = [read_examples(each, *case.size) for each in repeated(student, FUNCTION, *case.size)]
    # For X1 and then for each later feature, how often it is 1 or changes.
    totals = np.array([np.abs(np.diff(X, prepend=0)).sum(0) for X, _ in samples])
    if np.array_equal(samples[0][0], samples[1][0]):
        yield explain(Fault("Two calls in a row gave the same examples.", code="same-examples"), *samples[0])
    elif (fixed := np.flatnonzero(np.ptp(totals, axis=0) == 0)).size:
        j = int(fixed[0])
        event = "X{b} differs from X{a}" if j else "X1 is 1"
        yield Fault(
            "In each of {calls} calls, " + event + " in exactly {rows} of the {m} rows.",
            expected="a number that varies by chance",
            unless=("coin", "chain"),
            code="fixed-count",
            params={"calls": len(samples), "a": j, "b": j + 1, "rows": int(totals[0, j]), "m": case.m},
        )


def judge_idea(student: Student, case: Request) -> Iterator[Fault]:
    """One slip spoils the labels or the features, and leaves the other."""
    with suppress(Wrong):  # Other checks charge for that.
        X, y = draw(student, case)
        is_ruled = np.ptp(y) and len({*zip(map(tuple, X), y, strict=True)}) == len({*map(tuple, X)})
        repeats = X[:, 1:] == X[:, :-1]
        if not is_ruled and is_plausible(repeats.mean(), 1 / 2, repeats.size):
            message = "The labels do not follow from the features, nor any feature from the one before."
            yield Fault(message, code="no-distribution")


def repeated(student: Student, function: str, *args: Any) -> list[Any]:
    results = student.call(function, *args, via=f"{harness.__name__}:repeated", time_factor=TIME_FACTOR)
    if not isinstance(results, list) or len(results) != harness.CALLS:
        raise misshapen(results, "a result for each call")
    return results


GENERATE = Exercise(
    "generate",
    "Generate examples",
    20,
    "generate.py",
    (FUNCTION,),
    (
        Check("shape", "It gives m examples of k bits", judge_shape, requests((5, 100), (2, 101)), 3, True),
        Check("labels", "Each label follows the rule", judge_labels, requests((7, 400), (3, 90), (2, 1)), 7),
        Check("coin", "X1 is a fair coin", judge_features, requests((4, 6000)), 2),
        Check("chain", "A feature repeats the last 3 times in 4", judge_features, requests((10, 3000)), 6),
        Check("fresh", "Examples are independent, and new at each call", judge_fresh, requests((10, 40)), 2),
        Check("idea", "The examples are more than noise", judge_idea, requests((4, 1000)), 0, central=True),
    ),
    repairs=REPAIRS,
)
