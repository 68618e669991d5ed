"""Misconceptions in `update`."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from statistics import fmean

from ....engine.feedback.rules import DiagnosisRules
from ....engine.results import Fault
from ....engine.student import Student
from ..hypotheses import Hypothesis, add_hypotheses
from .cases import FUNCTION, RESULTS, Move, MoveSet, Side, close, deviation, results_of, squares

ORDER = ", ".join(RESULTS)
STALE = Hypothesis("not-updated", "That is the value from before y_next moved.")
WRONG_COUNT = Hypothesis(
    "wrong-count", "That divides by the wrong count. How many labels does that side hold after the move?"
)
COUNTS_MOVED = Hypothesis("i-counts-moved-label", "i is the size of the left side before y_next joins it.")
HALFWAY = Hypothesis(
    "mean-of-mean-and-label",
    "That is halfway from the old mean to y_next. How many labels stand behind each?",
)
WRONG_WAY = Hypothesis("moved-wrong-way", "y_next leaves the right side and joins the left. Check the sign.")
UNSQUARED = Hypothesis("label-not-squared", "s and r add up the squares of labels, which are never negative.")
TOTAL = Hypothesis("sum-not-mean", "That is the total of the squared deviations. A loss is their mean.")
SAMPLE_VARIANCE = Hypothesis("sample-variance", "The loss is a plain mean, not an unbiased estimate.")
OLD_MEAN = Hypothesis("stale-mean", "That loss uses the mean from before y_next moved.")
UNITS = Hypothesis("loss-mixes-units", "A loss is in squared units of y. Is every term of yours?")
ROUNDED = Hypothesis("result-rounded", "That is the right value, rounded. Look for round, int or //.")
NO_SIGN = Hypothesis("mean-never-negative", "Labels can be negative, and so can their mean.")
HYPOTHESES = (
    STALE,
    WRONG_COUNT,
    COUNTS_MOVED,
    HALFWAY,
    WRONG_WAY,
    UNSQUARED,
    TOTAL,
    SAMPLE_VARIANCE,
    OLD_MEAN,
    UNITS,
    ROUNDED,
    NO_SIGN,
)

# No two known mistakes agree on both of these.
PROBE = Move((2.125, 7.0, 4.5, 12.25, 3.0, 5.375, 11.375, 4.0, 9.0, 6.5, 1.25), 5)
MIRROR = Move(tuple(-label for label in PROBE.labels), PROBE.i)
SEVENTHS = Move(tuple(label / 7 for label in PROBE.labels), PROBE.i)  # Any rounding shows here.
# What further mistakes give on PROBE. They are recorded, as their arithmetic would give the answer away.
RECORDED = {
    "mean_left": [(5.6950000, COUNTS_MOVED)],
    "loss_left": [
        (10.2691667, OLD_MEAN),
        (19.7586806, WRONG_COUNT),
        (4.8033234, WRONG_COUNT),
        (37.9114583, UNITS),
    ],
    "mean_right": [(6.3958333, COUNTS_MOVED)],
    "loss_right": [
        (14.9781250, OLD_MEAN),
        (26.2701562, WRONG_COUNT),
        (3.7532292, WRONG_COUNT),
        (47.6156250, UNITS),
    ],
}


class UpdateEvidence:
    def __init__(self, student: Student, case: MoveSet | None, fault: Fault) -> None:
        self.student = student
        self.name = fault.rule if fault.rule in RESULTS else ""  # The wrong result, if the fault has one.
        self.shown = case.moves if case and len(case.moves) == 1 else []

    @cached_property
    def results(self) -> dict[Move, dict[str, float]]:
        return {move: results_of(self.student, move) for move in (PROBE, MIRROR, SEVENTHS, *self.shown)}

    def is_right(self, move: Move) -> bool:
        results = self.results.get(move) or results_of(self.student, move)
        return close(results[self.name], move.truth[self.name])

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        """Those that give the wrong result on every move."""
        if not self.name:
            return []
        got = {move: results[self.name] for move, results in self.results.items()}
        fits = [
            [each if close(got[move], value) else None for value, each in slips(move, self.name)]
            for move in got
        ]
        recorded = [each for value, each in RECORDED.get(self.name, ()) if close(got[PROBE], value)]
        return recorded + [first for first, *rest in zip(*fits, strict=True) if first and all(rest)]


RULES: DiagnosisRules[UpdateEvidence] = DiagnosisRules()
rule = RULES.add


def explain(student: Student, case: MoveSet | None, fault: Fault) -> Fault:
    return fault if fault.place else RULES.explain(UpdateEvidence(student, case, fault), fault, fault.figures)


@rule("results-missing", f"The next call needs all six results: {ORDER}.")
def results_missing(e: UpdateEvidence) -> bool:
    returned = e.student.call(FUNCTION, *PROBE.arguments)
    return isinstance(returned, list | tuple) and len(returned) < len(RESULTS)


@rule(STALE.label, STALE.hint)
def nothing_updated(e: UpdateEvidence) -> bool:
    return not e.name and list(e.results[PROBE].values())[:4] == list(PROBE.arguments[2:6])


@rule("constant-result", "It returns the same numbers whatever its arguments are.")
def constant_result(e: UpdateEvidence) -> bool:
    return not e.name and e.results[PROBE] == e.results[MIRROR]


add_hypotheses(RULES, HYPOTHESES, lambda e: e.hypotheses)


@rule(
    "edge-position",
    "It is right in the middle, but not at i = 1 or i = n - 2. Both sides hold a label even there.",
)
def edge_position(e: UpdateEvidence) -> bool:
    if not (e.name and e.shown) or e.hypotheses:
        return False
    labels, i = e.shown[0].labels, e.shown[0].i
    inside = PROBE, MIRROR, Move((labels[0], *labels, labels[-1]), i + 1)
    edges = (replace(PROBE, i=edge) for edge in (1, len(PROBE.labels) - 2))
    return i in (1, len(labels) - 2) and all(map(e.is_right, inside)) and not all(map(e.is_right, edges))


def slips(move: Move, name: str) -> Iterator[tuple[float, Hypothesis]]:
    """The values that known mistakes give for one result, always in the same order."""
    side = next(side for side in move.sides if name in side.names)
    yield from _side_slips(side, move.labels[move.i])[side.names.index(name)]
    yield math.floor(move.truth[name]), ROUNDED
    yield math.trunc(move.truth[name]), ROUNDED
    yield from ((round(move.truth[name], digits), ROUNDED) for digits in range(5))


def _side_slips(side: Side, y_next: float) -> list[list[tuple[float, Hypothesis]]]:
    mean, square_sum, loss = side.truth().values()
    count, old_mean, old_squares = len(side.after), fmean(side.before), squares(side.before)
    step, change = count - len(side.before), square_sum - old_squares
    of_mean = [
        (old_mean, STALE),
        (mean - 2 * step * y_next / count, WRONG_WAY),
        (mean * count / (count + 1), WRONG_COUNT),
        (mean * count / max(count - 1, 1), WRONG_COUNT),
        (fmean([old_mean, y_next]), HALFWAY),
        (max(mean, 0), NO_SIGN),
        (abs(mean), NO_SIGN),
    ]
    of_squares = [
        (old_squares, STALE),
        (old_squares + step * y_next, UNSQUARED),
        (old_squares + change * math.copysign(1, y_next), UNSQUARED),
        (old_squares - change, WRONG_WAY),
    ]
    of_loss = [
        (loss * count, TOTAL),
        (loss * count / max(count - 1, 1), SAMPLE_VARIANCE),
        (deviation(side.before, old_mean), STALE),
    ]
    return [of_mean, of_squares, of_loss]
