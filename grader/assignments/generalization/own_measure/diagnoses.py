"""Why a measure is wrong, and why a tree does not follow it."""

from typing import NamedTuple

from ....engine.feedback.rules import DiagnosisRules
from ....engine.results import Fault
from ....trees.growth import Growth
from ....trees.tree import Node
from ....trees.values import Array
from ..fit.splits import beats


class Scored(NamedTuple):
    fault: Fault
    scores: Array
    useless: float | None = None  # The score of a useless split, if the others are of perfect splits.


LOWER_IS_BETTER = "lower-is-better", "Higher must be better. If this is an impurity, negate it."
SCORE_RULES = DiagnosisRules[Scored]()


@SCORE_RULES.add("constant-score", "Every split gets the same score. It must depend on x and y.")
def constant_score(e: Scored) -> bool:
    return e.fault.code == "same-ranking" and len(set(e.scores.tolist())) == 1


RIVALS = [
    ("gain-ratio", "Gain ratio is based on information too. Start from another idea.", "gain ratio"),
    (
        "information-gain-again",
        "A new scale or sign makes no new measure. Start from another idea than entropy.",
        "information gain",
    ),
]
SCORE_RULES.add_each(RIVALS, lambda rival, e: e.fault.params.get("rival") == rival)


@SCORE_RULES.add("one-way-round", "x = y and x = 1 - y tell just as much. Only one of the two scores well.")
def one_way_round(e: Scored) -> bool:
    return e.useless is not None and bool(beats(e.scores, e.useless).any())


@SCORE_RULES.add(*LOWER_IS_BETTER)
def lower_is_better(e: Scored) -> bool:
    return e.useless is not None and e.scores.max() < e.useless


class ScoreCalls(NamedTuple):
    """Only the calls tell scores that were misused from scores that were never asked for."""

    sizes: list[int] | None  # The number of points in each call of `split_score`, if they could be traced.
    needed: int  # The calls that the tree takes.
    growth: Growth
    node: Node


CALL_RULES = DiagnosisRules[ScoreCalls]()


@CALL_RULES.add("measure-unused", "fit_own never calls split_score. Choose each split by it.")
def measure_unused(e: ScoreCalls) -> bool:
    return e.sizes == []


@CALL_RULES.add(
    "root-only",
    "split_score is called at the root, but not on this node's points. Pass it down the recursion.",
)
def root_only(e: ScoreCalls) -> bool:
    masses, (m, k) = e.growth.masses, e.growth.sample.X.shape
    if e.sizes is None or len(e.sizes) >= e.needed or masses[e.node.index] in e.sizes:
        return False
    # Other sizes mean that it split the points unlike its tree. Over 2k calls are not the root's alone.
    return {*e.sizes} <= {*masses} and 0 < e.sizes.count(m) <= 2 * k
