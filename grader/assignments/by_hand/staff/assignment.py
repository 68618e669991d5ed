"""The assignment as it is graded: against the keys of the student's own problem."""

from dataclasses import replace

from .. import assignment
from ..exercises import Marked, exercises
from ..instance import Instance
from ..reading import Answers
from . import induction, pruning, regression
from .bank import VARIANTS
from .recognition import recognised

READINGS = {"induction": induction.readings, "pruning": pruning.readings, "regression": regression.readings}


def mark(exercise: str, answers: Answers, instance: Instance) -> Marked:
    """After a slip, later answers may build on it or not. The reading that earns the most counts."""
    return min(READINGS[exercise](answers, instance), key=lambda marker: marker.lost).marks


ASSIGNMENT = replace(
    assignment.ASSIGNMENT, exercises=exercises(mark, "must be right", recognised), variants=VARIANTS
)
