"""Slips of sign in the measure or in its use, and those that `fit_own` can share with `fit`."""

from dataclasses import replace

from ....engine.student import Student
from .. import mends
from ..fit.cases import PICTURED
from ..fit.repairs import repairs_of
from ..repairs import repair
from . import nodes, scores
from .diagnoses import LOWER_IS_BETTER


def _favours_perfect(student: Student) -> bool:
    return not any(scores.judge_perfect(student, (2, 2)))


def _follows_scores(student: Student) -> bool:
    result = nodes.own_tree(student, PICTURED)
    return all(fault.rule != "nodes" for fault in nodes.own_faults(student, PICTURED, result))


NEGATED = repair(mends.lower_is_better, "perfect", *LOWER_IS_BETTER, _favours_perfect)
TAKES_LOWEST = repair(
    mends.takes_lowest_score,
    "nodes",
    "lowest-score",
    "It splits where split_score is lowest. Take the highest.",
    _follows_scores,
)
REPAIRS = (
    replace(NEGATED, function=scores.FUNCTION),
    *(replace(each, check="rules") for each in repairs_of(nodes.FUNCTION)),
    replace(TAKES_LOWEST, function=nodes.FUNCTION),
)
