"""Misconceptions in `bestsplit`. Each is played out by the definition of the loss, one cut at a time."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ....engine.checks import Wrong
from ....engine.feedback.rules import DiagnosisRules
from ....engine.results import Diagnosis, Fault
from ....engine.student import Student
from ....trees.values import Array, is_close
from ..hypotheses import Hypothesis, add_hypotheses
from ..probing import same
from .cases import FUNCTION, Feature, as_pair, feature
from .repairs import POSITION, RIGHT_VALUE

PASS_PER_CUT = Diagnosis(
    "pass-per-cut",
    "Something goes over f or y again for each cut: a sum, a variance, a mask or a search. "
    "What could you carry over from the cut before?",
)

PROBES = (
    feature([10, 11, 12, 13, 14, 15, 16], [0, 3, 1, 2, 0.5, 9, 12]),
    feature([10, 11, 12, 13, 14], [9, 1, 2.5, 1, 3]),
    feature([10, 11, 12, 13, 14], [1, 3, 2.5, 1, 9]),
    feature([10, 11, 11, 12, 12, 13], [0, 1, 7, 7, 8, 8.5]),
    feature([10, 11, 12, 12, 13], [0, 1, 8, 8, 3]),
    feature([10, 11, 12, 12, 12, 13], [1, 0, 0, 9, 9, 8]),
    feature([-6.5, -5.25, -5, -4.5], [1, 2, 8, 9.5]),
)


def _gaps(case: Feature) -> list[int]:
    return [size for size in range(1, len(case.f)) if case.f[size - 1] < case.f[size]]


def _parts_there(case: Feature, size: int, cut: float) -> bool:
    return bool(case.f[size - 1] <= cut < case.f[size] or cut == case.f[size - 1])


@dataclass(frozen=True)
class CutSearch:
    """A way to choose a cut. A cut is known by the size of its left side."""

    tried: Callable[[Feature], list[int]] = _gaps
    loss: Callable[[Feature, int], float] = Feature.loss
    cut: Callable[[Feature, int], float] | None = None  # By default, any that parts the points there.

    def results(self, case: Feature) -> list[tuple[int, float]]:
        losses = {size: self.loss(case, size) for size in self.tried(case)}
        lowest = min(losses.values(), default=0)
        return [(size, loss) for size, loss in losses.items() if is_close(loss, lowest)]

    def is_wrong_on(self, case: Feature) -> bool:
        size, loss = self.results(case)[0]
        cut = self.cut(case, size) if self.cut else case.f[size - 1]
        return any(case.faults((cut, loss)))

    def fits(self, case: Feature, value: Any) -> bool:
        results, pair = self.results(case), as_pair(value)
        if not results or pair is None:
            return not results
        return any(
            is_close(pair[1], loss)
            and (is_close(pair[0], self.cut(case, size)) if self.cut else _parts_there(case, size, pair[0]))
            for size, loss in results
        )

    def explains(self, answers: list[tuple[Feature, Any]]) -> bool:
        relevant = [(probe, answer) for probe, answer in answers if self.is_wrong_on(probe)]
        return bool(relevant) and all(self.fits(*each) for each in relevant)


def _mixed(shares: Callable[[float], tuple[float, float]]) -> Callable[[Feature, int], float]:
    """The sides' losses in other shares, given the left side's true share."""
    return lambda case, size: float(
        np.dot(shares(size / len(case.y)), [case.y[:size].var(), case.y[size:].var()])
    )


def _lagging(case: Feature, size: int) -> float:
    def spread(counts: Array) -> float:
        return float(counts @ (case.y - np.average(case.y, weights=counts)) ** 2)

    left = np.bincount([0, *range(size - 1)], minlength=len(case.y))
    return (spread(left) + spread(1 - left)) / len(case.y)


def _until_a_rise(case: Feature) -> list[int]:
    sizes = _gaps(case)
    rises = (after for before, after in pairwise(sizes) if case.loss(after) > case.loss(before) + 1e-9)
    end = next(rises, len(case.y))
    return [size for size in sizes if size < end]


def _label_changes(case: Feature) -> list[int]:
    return [size for size in _gaps(case) if case.y[size - 1] != case.y[size]]


HYPOTHESES = (
    Hypothesis(
        "cuts-between-equal-values",
        "That loss needs equal values of f on both sides of the cut.",
        CutSearch(tried=lambda case: list(range(1, len(case.y)))),
    ),
    Hypothesis(
        "skips-equal-labels",
        "It skips cuts between equal labels. Next to equal values, one can be the best.",
        CutSearch(tried=_label_changes),
        CutSearch(tried=lambda case: _gaps(case)[:1] + _label_changes(case)),
    ),
    Hypothesis(
        "skips-first-cut",
        "The cut with one point on its left is never tried.",
        CutSearch(tried=lambda case: [size for size in _gaps(case) if size > 1]),
    ),
    Hypothesis(
        "skips-last-cut",
        "The cut with one point on its right is never tried.",
        CutSearch(tried=lambda case: [size for size in _gaps(case) if size < len(case.y) - 1]),
    ),
    Hypothesis(
        "stops-at-local-minimum",
        "It stops where the loss first rises. The loss can fall again.",
        CutSearch(tried=_until_a_rise),
    ),
    Hypothesis(
        "losses-not-weighted",
        "Both sides count alike here. Each should count by its size.",
        CutSearch(loss=_mixed(lambda share: (1, 1))),
        CutSearch(loss=_mixed(lambda share: (0.5, 0.5))),
    ),
    Hypothesis(
        "shares-swapped",
        "Each side's loss is weighted by the size of the other side.",
        CutSearch(loss=_mixed(lambda share: (1 - share, share))),
    ),
    Hypothesis(
        "sum-not-mean",
        "That is the total over the n points. The loss is their mean.",
        CutSearch(loss=lambda case, size: case.loss(size) * len(case.y)),
    ),
    Hypothesis(
        "moves-wrong-label",
        "The first label moves left twice. With i on the left, which is next?",
        CutSearch(loss=_lagging),
    ),
    Hypothesis(*RIGHT_VALUE, CutSearch(cut=lambda case, size: case.f[size])),
    Hypothesis(*POSITION, CutSearch(cut=lambda case, size: size), CutSearch(cut=lambda case, size: size - 1)),
    Hypothesis(
        "result-rounded",
        "That is the midpoint, rounded down. Look for // or int.",
        CutSearch(cut=lambda case, size: math.floor(case.f[size - 1 : size + 1].mean())),
    ),
)


class SplitEvidence:
    def __init__(self, student: Student, case: Feature) -> None:
        self.student, self.case = student, case
        self.value = self.ask(case.f, case.y)
        self.answers = [(probe, self.ask(probe.f, probe.y)) for probe in PROBES]
        self.lowest = case.loss(case.best) if case.best else math.nan

    def ask(self, f: Any, y: Any) -> Any:
        return self.student.call(FUNCTION, np.array(f, float), np.array(y, float))

    def solves(self, f: Any, y: Any) -> bool:
        return _is_right(feature(f, y), self.ask(f, y))

    @cached_property
    def misses_cut(self) -> bool:
        return self.value is None and self.solves([0, 1, 2], [1, 5, 6])

    @cached_property
    def searches(self) -> list[tuple[Hypothesis, CutSearch]]:
        """The wrong searches that give the student's answer on every probe where they go wrong."""
        return [
            (each, search) for each in HYPOTHESES for search in each.variants if search.explains(self.answers)
        ]

    @cached_property
    def is_search_right(self) -> bool:
        """On probes without equal values."""
        return not self.searches and all(
            _is_right(*each) for each in self.answers if np.diff(each[0].f).all()
        )

    @cached_property
    def needs_spread(self) -> bool:
        gaps, ranks = np.diff(self.case.f), np.unique(self.case.f, return_inverse=True)[1]
        return self.is_search_right and gaps[gaps > 0].min() < 0.1 and self.solves(ranks, self.case.y)


NO_CUT_RULES: DiagnosisRules[SplitEvidence] = DiagnosisRules()
RULES: DiagnosisRules[SplitEvidence] = DiagnosisRules()
rule = RULES.add


def explain(student: Student, case: object, fault: Fault) -> Fault:
    if fault.diagnosis or fault.place or not isinstance(case, Feature):
        return fault
    return (RULES if case.best else NO_CUT_RULES).explain(SplitEvidence(student, case), fault, fault.figures)


@NO_CUT_RULES.add("no-cut-as-pair", "With no cut to make, return None alone, not a pair.")
def no_cut_as_pair(e: SplitEvidence) -> bool:
    return isinstance(e.value, list | tuple) and len(e.value) == 2


@rule("returns-argument", "It returns f and y as they came. A cut and its loss are due.")
def returns_argument(e: SplitEvidence) -> bool:
    probe, answer = e.answers[0]
    return same(answer, [probe.f, probe.y])


@rule("constant-result", "It returns the same pair whatever f and y are.")
def constant_result(e: SplitEvidence) -> bool:
    pairs = {as_pair(answer) for _, answer in e.answers}
    return len(pairs) == 1 and None not in pairs


@rule("two-points-not-split", "Two points with different values have a cut between them.")
def two_points_not_split(e: SplitEvidence) -> bool:
    return e.misses_cut and len(e.case.y) == 2 and e.ask([0, 1], [1, 3]) is None


@rule("none-without-gain", "A cut that lowers nothing still counts. None is for equal f only.")
def none_without_gain(e: SplitEvidence) -> bool:
    return e.misses_cut and is_close(e.lowest, e.case.y.var()) and e.ask([0, 1, 2], [2, 2, 2]) is None


add_hypotheses(
    RULES, HYPOTHESES, lambda e: [each for each, search in e.searches if search.fits(e.case, e.value)]
)


@rule("close-values-as-equal", "It is right once f is spread out. Close values are not equal.")
def close_values_as_equal(e: SplitEvidence) -> bool:
    pair = as_pair(e.value)
    return e.needs_spread and (pair is None or not is_close(pair[1], e.lowest))


@rule("cut-rounded", "The cut is rounded, which moves it past a point. Return it as it is.")
def cut_rounded(e: SplitEvidence) -> bool:
    """The rule before this one leaves only results with the lowest loss."""
    pair = as_pair(e.value)
    return e.needs_spread and pair is not None and pair[0] == round(pair[0], 2)


@rule("best-loss-starts-small", "It is right once y is scaled down. What does your best loss start at?")
def best_loss_starts_small(e: SplitEvidence) -> bool:
    return e.is_search_right and not e.needs_spread and e.lowest > 100 and e.solves(e.case.f, e.case.y / 1000)


@rule(
    "equal-values-mishandled",
    "It is right once the values of f differ. A point still moves left where no cut can follow it.",
)
def equal_values_mishandled(e: SplitEvidence) -> bool:
    fails_on_ties = not all(_is_right(*each) for each in e.answers) and not np.diff(e.case.f).all()
    return (
        e.is_search_right
        and not e.needs_spread
        and fails_on_ties
        and e.solves(range(len(e.case.y)), e.case.y)
    )


def _is_right(case: Feature, value: Any) -> bool:
    try:
        return not any(case.faults(value))
    except Wrong:
        return False
