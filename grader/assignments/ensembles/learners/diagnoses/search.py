"""Mistakes in the search for the best split."""

from collections.abc import Callable

import numpy as np

from .....engine.feedback.rules import DiagnosisRules
from .....trees import generate
from .....trees.criteria import entropy
from .....trees.generate import line
from .....trees.values import Array, is_close
from .evidence import LearnerEvidence, LearnerProbe

RULES = DiagnosisRules[LearnerEvidence]()
rule = RULES.add


@rule(
    "unsorted-feature",
    "It works on sorted values. Sort by each feature in turn, and keep the labels in step with it.",
)
def unsorted_feature(e: LearnerEvidence) -> object:
    if not (e.is_about_a_split or e.crashed) or (np.diff(e.X, axis=0) >= 0).all():
        return False
    if e.X.shape[1] == 1 and not e.run(e.case.rows(np.argsort(e.case.sample.X[:, 0]))).is_right:
        return False
    return (
        e.probe(line(4), [1, 1, 1, 9]).is_right and not e.probe([[3], [0], [1], [2]], [9, 1, 1, 1]).is_right
    )


@rule("features-skipped", "Some features are never tried. Check the range of the loop over them.")
def features_skipped(e: LearnerEvidence) -> object:
    if not e.is_about_a_split or e.X.shape[1] == 1:
        return False
    is_one_unused = len({node.feature for node in e.inner}) < e.X.shape[1]
    return is_one_unused and e.finds_among_flat == e.finds_among_noise and len(set(e.finds_among_flat)) == 2


@rule(
    "gives-up-at-flat-feature",
    "One feature has a single value here, which ended the search. The others may still part the points.",
)
def gives_up_at_flat_feature(e: LearnerEvidence) -> object:
    has_flat = e.is_about_a_split and not np.ptp(e.X, axis=0).all()
    return has_flat and all(e.finds_among_noise) and not all(e.finds_among_flat)


@rule(
    "features-compared-wrongly",
    "Each feature alone is cut well, but the wrong one wins. Check what you compare, and which way round.",
)
def features_compared_wrongly(e: LearnerEvidence) -> object:
    if e.rule != "splits" or e.X.shape[1] == 1 or not all(e.finds_among_flat) or all(e.finds_among_noise):
        return False
    return (
        "splits" not in e.probe(e.X[:, [e.node.feature]], e.y, 1, e.weights if e.is_weighted else None).rules
    )


def _minimises(cost: Callable[[Array], Array], probe: LearnerProbe) -> bool:
    """Whether each split is best by another cost, which maps a side's weights by label to a number."""
    if probe.tree is None or "splits" not in probe.rules:
        return False
    growth = probe.case.growth(probe.tree)
    for node in probe.inner:
        if not all(growth.masses[child.index] for child in node.children):
            return False
        totals = (growth.statistics * growth.reach[node.index]) @ growth.sample.sides
        left, right = np.hsplit(totals, 2)
        parts = left.any(0) & right.any(0)
        best = (cost(left[:, parts]) + cost(right[:, parts])).min()
        if not is_close(cost(growth.totals[:, [child.index for child in node.children]]).sum(), best):
            return False
    return True


def _splits_by(cost: Callable[[Array], Array], e: LearnerEvidence) -> bool:
    if e.is_regression or e.rule != "splits" or not _minimises(cost, e):
        return False
    rng = np.random.default_rng(1)
    return _minimises(cost, e.probe(generate.points(rng, 40, 3), generate.labels(rng, 40, (1, 2, 3, 4))))


COSTS: list[tuple[str, str, Callable[[Array], Array]]] = [
    (
        "gini-for-entropy",
        "These splits have the lowest Gini impurity. This tree goes by entropy.",
        lambda totals: totals.sum(0) - (totals**2).sum(0) / totals.sum(0),
    ),
    (
        "error-rate-for-entropy",
        "These splits misclassify the least. This tree goes by entropy.",
        lambda totals: totals.sum(0) - totals.max(0),
    ),
    (
        "entropies-not-weighted",
        "The two sides' entropies count alike. Each must count by its share of the weight.",
        entropy,
    ),
]
RULES.add_each(COSTS, _splits_by)
