"""Why a gap curve is wrong: in how the learner is used, or in the arithmetic on its results."""

from dataclasses import dataclass

import numpy as np

from ....engine.feedback.rules import DiagnosisRules
from ....engine.results import Fault
from ....trees.values import Array

USE_RULES = DiagnosisRules[Fault]()


@USE_RULES.add(
    "same-training-set", "Generate new examples inside the loop over the repeats, with no seed there."
)
def same_training_set(fault: Fault) -> bool:
    return fault.code == "same-examples"


def explain_use(fault: Fault) -> Fault:
    return USE_RULES.explain(fault, fault, ())


@dataclass(frozen=True)
class Curve:
    got: Array
    training: Array  # The error of each tree, with a row for each size.
    true: Array
    is_scripted: bool  # The training errors are made up, so the trees need not have them.

    @property
    def gaps(self) -> Array:
        return np.asarray(np.abs(self.true - self.training))

    @property
    def is_signed(self) -> bool:
        return self.equals(np.abs((self.true - self.training).mean(1)))

    def equals(self, *hypotheses: Array | float) -> bool:
        return any(np.allclose(np.abs(self.got), each) for each in hypotheses)


RULES = DiagnosisRules[Curve]()
rule = RULES.add


@rule("signed-gap", "The gaps keep their signs. Take the absolute value of each, then average.")
def signed_gap(e: Curve) -> bool:
    return e.is_signed


@rule("sum-of-gaps", "That is the sum of the gaps. Divide it by the number of repeats.")
def sum_of_gaps(e: Curve) -> bool:
    return e.equals(e.gaps.sum(1))


@rule("last-repeat-only", "That is the last tree's gap. Keep the gap of every repeat.")
def last_repeat_only(e: Curve) -> bool:
    return e.equals(e.gaps[:, -1], e.gaps[:, -1] / e.gaps.shape[1])


@rule("gaps-carried-over", "The gaps of earlier sizes are mixed in. Start afresh for each m.")
def gaps_carried_over(e: Curve) -> bool:
    running = e.gaps.mean(1).cumsum()
    return e.equals(running, running / np.arange(1, len(running) + 1))


@rule("true-error-alone", "That is the true error. Subtract the error that learner returned.")
def true_error_alone(e: Curve) -> bool:
    return e.equals(e.true.mean(1))


@rule("tests-on-training-data", "The gap vanishes on the training data. Test on fresh data.")
def tests_on_training_data(e: Curve) -> bool:
    return not e.is_scripted and e.equals(0)
