"""Why a node predicts the wrong value."""

import numpy as np

from .....engine.feedback.rules import DiagnosisRules
from .....trees.generate import line
from .....trees.sample import Classes
from .....trees.values import is_close
from ... import misconceptions
from .evidence import LearnerEvidence

RULES = DiagnosisRules[LearnerEvidence]()
rule = RULES.add


@rule("inner-predictions-missing", "Inner nodes need predictions too: pruning may turn them into leaves.")
def inner_predictions_missing(e: LearnerEvidence) -> object:
    if e.rule != "predictions" or not e.node.children or np.nan_to_num(e.node.prediction):
        return False
    return e.pair.predictions[1:] == [2, 9] and not np.nan_to_num(e.pair.prediction)


@rule(*misconceptions.LABEL_INDEX)
def label_position(e: LearnerEvidence) -> object:
    totals = (e.y[:, None] == e.y) @ e.weights
    winners = e.y[np.isclose(totals, totals.max())]
    positions = [np.searchsorted(np.unique(labels), winners) for labels in (e.y, e.case.sample.y)]
    is_position = e.rule == "predictions" and e.node.prediction in np.concatenate(positions)
    return is_position and e.plain.prediction == 2 and set(e.plain.predictions) <= {0, 1, 2}


@rule(*misconceptions.SIGN)
def assumes_plus_minus_one(e: LearnerEvidence) -> object:
    signs = [np.sign(e.y @ weights) for weights in (e.weights, np.ones(len(e.y)))]
    is_sign = e.node.prediction in (signs if all(signs) else (-1, 0, 1))
    return e.rule == "predictions" and is_sign and set(e.plain.predictions) == {1}


@rule(*misconceptions.NEGATIVE_LABELS)
def labels_as_indices(e: LearnerEvidence) -> object:
    X, y = e.case.sample.X, e.case.sample.y
    if e.is_regression or y.min() >= 0 or not (e.crashed or e.rule == "predictions"):
        return False
    return e.retry(sample=Classes(X, y - y.min())).is_right and not e.probe([[0]], [-2]).is_right


@rule("lightest-label", "That is the label with the least weight. Which way round is the comparison?")
def lightest_label(e: LearnerEvidence) -> object:
    totals = (e.y[:, None] == e.y) @ e.weights
    is_lightest = e.rule == "predictions" and e.node.prediction in e.y[np.isclose(totals, totals.min())]
    return is_lightest and all(e.probe(line(3), y).prediction == y[1] for y in ([2, 9, 2], [9, 2, 9]))


@rule("median-for-mean", "That is the median of the labels. Which value has the least squared loss?")
def median_for_mean(e: LearnerEvidence) -> object:
    is_median = e.is_regression and e.rule == "predictions" and e.node.prediction == np.median(e.y)
    return is_median and e.probe(line(3), [1, 2, 9]).prediction == 2


@rule("mean-rounded", "That is the mean, rounded. Store it as it is.")
def mean_rounded(e: LearnerEvidence) -> object:
    return (e.is_regression and e.rule == "predictions") and any(
        is_close(e.node.prediction, round(e.y.mean(), digits))
        and is_close(e.probe(line(3), [1, 1, 9]).prediction, round(11 / 3, digits))
        for digits in range(6)
    )


@rule("mean-of-means", "That averages the two children, though one holds more points than the other.")
def mean_of_means(e: LearnerEvidence) -> object:
    middle = sum(child.prediction for child in e.node.children) / 2
    is_middle = e.is_regression and e.rule == "predictions" and is_close(e.node.prediction, middle)
    return is_middle and e.node.children and e.probe(line(3), [1, 1, 9]).prediction == 5
