"""Weights that are ignored, lost on the way down, or misread."""

from dataclasses import replace

from .....engine.feedback.rules import DiagnosisRules
from .....trees.generate import line
from ..cases import DEEP
from .evidence import EQUAL_ROWS, LearnerEvidence, LearnerProbe

RULES = DiagnosisRules[LearnerEvidence]()
rule = RULES.add


def _counts_points(e: LearnerEvidence) -> bool:
    return any(e.probe(X, [1, 1, 2], DEEP, [1, 1, 8]).prediction == 1 for X in (EQUAL_ROWS, line(3)))


def _holds_unweighted(e: LearnerEvidence) -> bool:
    unweighted = LearnerProbe(replace(e.case, weights=None), e.value)
    return all((node.index, each.rule) != (e.node.index, e.rule) for node, each in unweighted.findings)


def _below_root(e: LearnerEvidence) -> list[float]:
    """The leaves of a probe, rightly [2, 4]. Empty unless the weights may have been lost below the root."""
    if not e.is_weighted or not e.node.depth or e.rule not in ("predictions", "splits") or _counts_points(e):
        return []
    return e.probe([[0]] * 3 + [[1]] * 3, [1, 1, 2, 4, 3, 3], DEEP, [1, 1, 8, 8, 1, 1]).predictions[1:]


@rule(
    "labels-ignore-weights",
    "That label would do if all points weighed the same. Every node's label goes by total weight.",
)
def labels_ignore_weights(e: LearnerEvidence) -> object:
    return e.is_weighted and e.rule == "predictions" and _holds_unweighted(e) and _counts_points(e)


@rule("label-of-heaviest-point", "That is the label of a single heaviest point. Total the weights by label.")
def label_of_heaviest_point(e: LearnerEvidence) -> object:
    if not e.is_weighted or e.rule != "predictions":
        return False
    is_heaviest = e.node.prediction in e.y[e.weights == e.weights.max()]
    return is_heaviest and e.probe(EQUAL_ROWS, [1, 2, 1], DEEP, [2, 3, 2]).prediction == 2


@rule("children-unweighted", "The root uses the weights, but its children do not. Pass theirs down.")
def children_unweighted(e: LearnerEvidence) -> object:
    return _below_root(e) == [1, 3] and _holds_unweighted(e)


@rule(
    "weights-misaligned",
    "A child's points got the weights of other points. Select the weights just as you select X and y.",
)
def weights_misaligned(e: LearnerEvidence) -> object:
    return _below_root(e) == [2, 3]


@rule(
    "splits-ignore-weights",
    "That split would be best if all points weighed the same. Weights count here too.",
)
def splits_ignore_weights(e: LearnerEvidence) -> object:
    if not e.is_weighted or e.rule != "splits" or not _holds_unweighted(e):
        return False
    return (
        e.probe(line(3), [1, 2, 3], DEEP, [1, 1, 8]).cut == e.probe(line(3), [1, 2, 3], DEEP, [8, 1, 1]).cut
    )


@rule(
    "weight-taken-for-count",
    "It stops where the weight is small. Weights are not counts: any scale is valid.",
)
def weight_taken_for_count(e: LearnerEvidence) -> object:
    if e.case.weights is None or e.rule != "growth":
        return False
    if not e.retry(weights=100 * e.case.weights / e.weights.min()).inner[len(e.inner) :]:
        return False
    heavy, light = (e.probe(line(4), [1, 1, 2, 2], DEEP, [size] * 4) for size in (100, e.weights.mean() / 4))
    return heavy.is_right and light.is_leaf
