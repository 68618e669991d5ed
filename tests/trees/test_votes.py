"""Predictions against the labels that are accepted."""

from operator import eq

from treegrade.trees.generate import line
from treegrade.trees.votes import prediction_faults


def test_rounding_is_forgiven_unless_labels_must_be_exact():
    predictions, accepted = [2, 1 + 1e-9], [[1, 2], [1]]
    assert not any(prediction_faults(predictions, accepted, line(2)))
    [fault] = prediction_faults(predictions, accepted, line(2), eq)
    assert (fault.code, fault.params) == ("wrong-prediction", {"row": 1})
