"""Misconceptions in `evalboost` that show only with three labels or more."""

import numpy as np

from .....engine.feedback.rules import DiagnosisRules
from .....engine.results import Fault
from .....engine.student import Student
from .....trees.tree import Node, Tree
from .....trees.values import as_number

VOTE = "evalboost"
# With these alphas, the votes 1, 2 and 7 should each win in turn.
ALPHAS = ((4.0, 3.0, 2.0), (2.0, 4.0, 3.0), (2.0, 3.0, 4.0))

RULES: DiagnosisRules[list[float | None]] = DiagnosisRules()  # The evidence is the three winners.
rule = RULES.add


@rule("votes-by-median", "The middle vote wins. Labels have no order: total the alphas of each.")
def votes_by_median(winners: list[float | None]) -> bool:
    return winners == [2, 2, 2]


@rule("two-candidates-only", "Only the smallest or the largest label ever wins. Any label can.")
def two_candidates_only(winners: list[float | None]) -> bool:
    return winners in ([1, 1, 7], [1, 7, 7])


def explain_vote(student: Student, case: object, fault: Fault) -> Fault:
    if fault.diagnosis or fault.place:
        return fault
    trees = [Tree(Node(label)).write() for label in (1, 2, 7)]
    models = (list(zip(alphas, trees, strict=True)) for alphas in ALPHAS)
    winners = [as_number(student.call(VOTE, model, np.zeros((1, 1)))) for model in models]
    return RULES.explain(winners, fault, fault.figures)
