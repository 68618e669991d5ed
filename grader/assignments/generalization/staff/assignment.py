"""The assignment as it is graded: the public one, where no exercise pays for another's mistake."""

from dataclasses import replace

from .. import assignment
from ..generate.checks import GENERATE
from ..own_measure.checks import OWN_MEASURE
from .shared_helper import forgiving
from .stand_ins import STAND_INS
from .unrecorded import with_unrecorded_case

GRADED = {each.name: each for each in (with_unrecorded_case(GENERATE), forgiving(OWN_MEASURE))}
EXERCISES = tuple(GRADED.get(each.name, each) for each in assignment.ASSIGNMENT.exercises)
ASSIGNMENT = replace(assignment.ASSIGNMENT, exercises=EXERCISES, stand_ins=STAND_INS)
