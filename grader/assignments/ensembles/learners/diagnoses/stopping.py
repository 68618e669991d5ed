"""Leaf rules of the student's own, which stop the growth early."""

import numpy as np

from .....engine.feedback.rules import DiagnosisRules
from .....trees.generate import line
from .....trees.values import is_close
from ..cases import DEEP
from .evidence import LearnerEvidence

RULES = DiagnosisRules[LearnerEvidence]()
rule = RULES.add


@rule("purity-from-ends", "The first and last labels agree, but not all of those between them do.")
def purity_from_ends(e: LearnerEvidence) -> object:
    if e.rule != "growth" or e.y[0] != e.y[-1]:
        return False
    return e.probe(line(3), [1, 9, 1]).is_leaf and e.probe(line(3), [1, 1, 9]).inner


@rule("stops-at-few-points", "Small nodes are left unsplit. Even two points are split if they differ.")
def stops_at_few_points(e: LearnerEvidence) -> object:
    if e.rule != "growth" or not e.probe(line(len(e.y)), 1 + 9 * np.arange(len(e.y))).is_leaf:
        return False
    return e.balanced(DEEP).inner


@rule(
    "stops-at-zero-gain",
    "No single split helps here, but two in a row can, as in XOR. Split even when nothing is gained.",
)
def stops_at_zero_gain(e: LearnerEvidence) -> object:
    if e.rule != "growth":
        return False
    sample = e.case.sample.of(e.X, e.y)
    statistics = sample.statistics(e.weights)
    best = sample.split_costs(np.ones((1, len(e.y))), statistics).min()
    if not is_close(best, float(sample.cost(statistics.sum(1)))):
        return False
    xor = [[0, 0], [0, 1], [1, 1], [1, 0]]
    return e.probe(xor, [1, 9, 1, 9]).is_leaf and all(e.finds_among_noise)


@rule("stops-near-purity", "Nearly equal labels made a leaf. Only labels that are all equal do.")
def stops_near_purity(e: LearnerEvidence) -> object:
    if e.rule != "growth":
        return False
    sample = e.case.sample.of(e.X, e.y)
    if sample.cost(sample.statistics(e.weights).sum(1)) > e.weights.sum() / 2:
        return False
    X = line(400) // 200
    return e.probe(X, 2 - (np.arange(400) == 399) / 8).is_leaf and e.probe(X, 1 + 8 * X[:, 0]).is_right


@rule("depth-capped", "It stops at a depth of its own, short of maxdepth. Look for a fixed limit.")
def depth_capped(e: LearnerEvidence) -> object:
    if e.rule != "growth" or e.node.depth < max(4, *e.depths):
        return False
    n = e.node.depth + 4
    return max(e.probe(line(n), 1 + np.arange(n) % 2, n).depths, default=0) == e.node.depth
