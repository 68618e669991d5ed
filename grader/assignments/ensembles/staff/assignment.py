"""The assignment as it is graded: the public one, with keys and stand-ins."""

from dataclasses import replace

from ....engine.checks import pure
from .. import assignment
from . import keys, proof
from .contests import CONTESTS
from .stand_ins import STAND_INS

KEYED = {exercise.name: exercise for exercise in (*keys.EXERCISES, pure(proof.EXERCISE))}

ASSIGNMENT = replace(
    assignment.ASSIGNMENT,
    exercises=tuple(KEYED.get(exercise.name, exercise) for exercise in assignment.ASSIGNMENT.exercises),
    stand_ins=STAND_INS,
    contests=CONTESTS,
)
