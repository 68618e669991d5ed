"""`evaltree`, `evalforest` and `evalboost`: each must return what its trees vote for."""

from collections.abc import Iterator
from functools import partial

from ....engine.checks import Check, Exercise
from ....engine.results import Fault
from ....engine.student import Student
from ..harnessed import ARGUMENTS, judge
from ..probing import same
from . import cases
from .cases import ENDS, argument_cases, stump, vote, walk
from .diagnoses import explain
from .repairs import EVALBOOST_REPAIRS, EVALFOREST_REPAIRS, EVALTREE_REPAIRS

AGREE, DIFFER = stump(-1, 1), stump(1, -1)


def judge_voting(student: Student, case: None) -> Iterator[Fault]:
    """Each third of the trees is outvoted in turn, which must change something."""
    unanimous = student.fit(vote([AGREE] * 9)).call(student)
    for kept in range(3):
        outvoted = vote([AGREE if index // 3 == kept else DIFFER for index in range(9)])
        if same(unanimous, student.fit(outvoted).call(student)):
            yield Fault("Six of these nine trees can change sides, and the result stays.", code="no-vote")
            return


def judge_weighting(student: Student, case: None) -> Iterator[Fault]:
    def result(alphas: list[float]) -> object:
        return student.fit(vote([AGREE, DIFFER, AGREE], ENDS, alphas)).call(student)

    if same(result([9, 2, 3]), result([2, 90, 3])) and same(result([0.9, 0.2, 0.3]), result([0.2, 0.9, 0.3])):
        yield Fault("The result is the same whichever tree has the greatest alpha.", code="no-weighting")


SHAPE = "The result has shape (n,), even for one point or one leaf"

EVALTREE = Exercise(
    "evaltree",
    "Predict with a tree",
    5,
    "evaltree.py",
    ("evaltree",),
    (
        Check(
            "routing",
            "Each point follows the cuts to its leaf",
            judge,
            cases.routing_cases,
            1.5,
            essential=True,
        ),
        Check("boundary", "A point on the cut goes left", judge, cases.boundary_cases, 1),
        Check("shape", SHAPE, judge, cases.small_cases, 0.5),
        Check("values", "A prediction may be any number", judge, cases.value_cases, 0.5),
        Check(
            "layout",
            "Nodes may be in any order, with anything in unused cells",
            judge,
            cases.layout_cases,
            1.25,
        ),
        Check("arguments", ARGUMENTS, judge, partial(argument_cases, walk(stump(1, 2), ENDS[::-1])), 0.25),
    ),
    explain=explain,
    repairs=EVALTREE_REPAIRS,
)

EVALFOREST = Exercise(
    "evalforest",
    "Predict with a forest",
    4,
    "evalforest.py",
    ("evalforest",),
    (
        Check(
            "majority", "The majority of the trees decides", judge, cases.majority_cases, 1.5, essential=True
        ),
        Check("shape", "The result has shape (n,), even for one tree", judge, cases.small_forests, 0.75),
        Check(
            "plurality",
            "The most frequent label wins, whatever the labels",
            judge,
            cases.plurality_cases,
            1.5,
        ),
        Check("arguments", ARGUMENTS, judge, partial(argument_cases, vote([DIFFER] * 3)), 0.25),
        Check("idea", "No one tree decides alone", judge_voting, weight=0, central=True),
    ),
    uses=("evaltree", "evalboost"),
    explain=explain,
    repairs=EVALFOREST_REPAIRS,
)

EVALBOOST = Exercise(
    "evalboost",
    "Predict with boosted trees",
    4,
    "evalboost.py",
    ("evalboost",),
    (
        Check("agreement", "Trees that agree decide", judge, cases.alpha_cases, 0.5, essential=True),
        Check("alphas", "Each tree votes with its alpha", judge, cases.strength_cases, 1.75),
        Check(
            "labels",
            "The result is one of the labels, which may be any two integers",
            judge,
            cases.label_cases,
            1,
        ),
        Check("shape", SHAPE, judge, cases.small_models, 0.5),
        Check(
            "arguments",
            ARGUMENTS,
            judge,
            partial(argument_cases, vote([DIFFER] * 3, ENDS, [2, 3, 1])),
            0.25,
        ),
        Check("idea", "The alphas sway the vote", judge_weighting, weight=0, central=True),
    ),
    uses=("evaltree",),
    explain=explain,
    repairs=EVALBOOST_REPAIRS,
)
