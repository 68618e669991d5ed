"""Mistakes in counting the votes of several trees."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from .....engine.feedback.rules import DiagnosisRules
from .....trees.values import Array
from .....trees.votes import wrong_rows
from ... import misconceptions
from ..cases import changed
from .evidence import EvaluatorEvidence, EvaluatorProbe

Miscount = Callable[[Array, Array], Iterable[float]]  # From one point's votes and their alphas.

RULES = DiagnosisRules[EvaluatorEvidence]()
rule = RULES.add


def _totals(votes: Array, alphas: Array) -> Array:
    """For each vote, the total alpha of the votes that agree with it."""
    return np.asarray((votes[:, None] == votes) @ alphas)


def _top(votes: Array, scores: Array) -> Array:
    return np.asarray(votes[np.isclose(scores, scores.max())])


def _won(votes: Array, alphas: Array) -> Array:
    return _top(votes, _totals(votes, alphas))


def _strongest(votes: Array, alphas: Array) -> Array:
    """Among equal alphas, any vote would fit, which is no evidence."""
    return _top(votes, alphas) if np.ptp(alphas) else _won(votes, alphas)


def _latest(votes: Array, alphas: Array) -> Array:
    latest = dict(zip(votes, alphas, strict=True))
    return _top(votes, np.array([latest[vote] for vote in votes])) if np.ptp(alphas) else _won(votes, alphas)


def _mean(votes: Array, alphas: Array) -> list[float]:
    mean = votes @ alphas / alphas.sum() if alphas.any() else math.nan
    return [mean, np.round(mean), np.floor(mean + 0.5)]  # A half may round to even, or up.


def _median(votes: Array, alphas: Array) -> list[float]:
    below, above = (votes[:, None] >= votes) @ alphas, (votes[:, None] <= votes) @ alphas
    middle = votes[np.minimum(below, above) >= alphas.sum() / 2]
    return [*middle, middle.mean()]


def _extremes(votes: Array, alphas: Array) -> Array:
    return _won(votes, alphas * np.isin(votes, [votes.min(), votes.max()]))


def _majority(votes: Array, alphas: Array) -> Array:
    return _won(votes, alphas) if _totals(votes, alphas).max() > alphas.sum() / 2 else votes


def _miscounts(miscount: Miscount, e: EvaluatorEvidence) -> bool:
    def fits(probe: EvaluatorProbe) -> bool:
        case = probe.case
        votes = np.array([tree.predict(case.X) for tree in case.trees])
        alphas = np.array(case.alphas or [1] * len(votes), float)
        return probe.gave([list(miscount(column, alphas)) for column in votes.T])

    if e.is_walk or e.has_right_values or not fits(e):
        return False
    return all(map(fits, e.ballots)) and not all(ballot.has_right_values for ballot in e.ballots)


MISCOUNTS: list[tuple[str, str, Miscount]] = [
    (
        "averages-labels",
        "That comes of averaging the labels. Labels are names: count the votes for each.",
        _mean,
    ),
    (*misconceptions.SIGN, lambda v, a: [np.sign(v @ a)] if v @ a else [-1, 0, 1]),
    (*misconceptions.LABEL_INDEX, lambda v, a: np.searchsorted(np.unique(v), _won(v, a))),
    ("returns-score", "That is the winner's total. Return its label.", lambda v, a: [_totals(v, a).max()]),
    (
        "returns-sum",
        "That is a sum of the votes, not a label. Return the label that wins.",
        lambda v, a: [v @ a],
    ),
    ("last-tree-only", "That is what the last tree says alone. Every tree votes.", lambda v, a: v[-1:]),
    ("first-tree-only", "That is what the first tree says alone. Every tree votes.", lambda v, a: v[:1]),
    (
        "largest-label-wins",
        "The largest label won. Compare the labels by their votes.",
        lambda v, a: [v.max()],
    ),
    ("fewest-votes-win", "The label with the fewest votes won.", lambda v, a: _won(v, -a)),
    (
        "last-tree-skipped",
        "That is the vote without the last tree. Check where the loop ends.",
        lambda v, a: _won(v[:-1], a[:-1]) if len(v) > 1 else v,
    ),
    (
        "alphas-ignored",
        "Each tree got one vote. A tree's vote weighs as much as its alpha.",
        lambda v, a: _won(v, np.ones(len(v))),
    ),
    (
        "strongest-tree-only",
        "The strongest tree decided alone. Weaker ones together can outvote it.",
        _strongest,
    ),
    (
        "alphas-averaged",
        "Labels were compared by their mean alpha. It is the total that counts.",
        lambda v, a: _top(v, _totals(v, a) / _totals(v, np.ones(len(v)))) if np.ptp(a) else _won(v, a),
    ),
    (
        "alphas-truncated",
        "The alphas lost their fractions. Keep them as floats.",
        lambda v, a: _won(v, np.trunc(a)),
    ),
    ("alphas-overwritten", "Each label kept only the alpha of its last tree. Add them up.", _latest),
    ("alphas-squared", "Each alpha was applied twice.", lambda v, a: _won(v, a**2)),
    ("alphas-reversed", "The alphas went to the trees in reverse order.", lambda v, a: _won(v, a[::-1])),
    ("median-label", "That is the median label. Labels have no order: count the votes for each.", _median),
    ("two-labels-only", "Only the smallest and largest labels can win. Total every label.", _extremes),
    (
        "needs-majority",
        "It works only when a label has over half the votes. The most votes suffice.",
        _majority,
    ),
]
RULES.add_each(MISCOUNTS, _miscounts)


@rule("tie-gives-zero", "A tie gave 0, which is no label here. Either of the tied labels is right.")
def tie_gives_zero(e: EvaluatorEvidence) -> object:
    misses = wrong_rows(e.predictions, e.case.accepted)
    return (
        misses
        and 0 not in e.labels
        and all(e.predictions[row] == 0 and len(e.case.accepted[row]) > 1 for row in misses)
    )


@rule(*misconceptions.NEGATIVE_LABELS)
def labels_as_indices(e: EvaluatorEvidence) -> object:
    if e.is_walk or not e.crashed or e.labels[0] >= 0:
        return False
    return e.retry(matrices=[changed(T, 0, T[0] - e.labels[0]) for T in e.case.matrices]).is_right


@rule("labels-assumed", "It works once the labels are renamed 0, 1 or 1, 2. They may be any integers.")
def labels_assumed(e: EvaluatorEvidence) -> object:
    def renamed(first: int) -> list[Array]:
        return [changed(T, 0, first + np.searchsorted(e.labels, T[0])) for T in e.case.matrices]

    if e.is_walk or e.has_right_values or len(e.labels) > 2:
        return False
    probes = ([e.retry(matrices=renamed(first)), *e.ballots_on(first, first + 1)] for first in (0, 1))
    return any(all(probe.has_right_values for probe in each) for each in probes)


@rule("trees-stacked", "It works when all trees have the same width. They differ, so keep them in a list.")
def trees_stacked(e: EvaluatorEvidence) -> object:
    widths = {T.shape[1] for T in e.case.matrices}
    if not e.crashed or len(widths) == 1:
        return False
    return e.retry(
        matrices=[np.pad(T, [(0, 0), (0, max(widths) - T.shape[1])]) for T in e.case.matrices]
    ).is_right


@rule(
    "points-not-independent",
    "Each of these points is predicted right on its own, but not all in one call. Does each start afresh, "
    "and does the loop reach them all?",
)
def points_not_independent(e: EvaluatorEvidence) -> object:
    X = e.case.X
    is_few = 1 < len(X) <= 8
    return is_few and not e.has_right_values and all(e.retry(X=x[None]).has_right_values for x in X)
