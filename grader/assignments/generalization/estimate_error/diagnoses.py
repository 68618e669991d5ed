"""Why an estimate of the error is wrong."""

from collections.abc import Callable
from typing import NamedTuple

from ....engine.feedback.rules import DiagnosisRules


class Estimated(NamedTuple):
    got: float
    is_plausible: Callable[[float], bool]  # Whether chance allows this estimate.


RULES = DiagnosisRules[Estimated]()
rule = RULES.add


@rule("other-sample-size", "Draw exactly n examples, and do not round the result.")
def other_sample_size(e: Estimated) -> bool:
    return e.is_plausible(e.got)
