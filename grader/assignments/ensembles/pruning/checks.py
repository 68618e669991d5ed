"""`prunetree`: reduced-error pruning."""

from collections.abc import Iterator
from dataclasses import replace

from ....engine.checks import Check, Exercise, special
from ....engine.results import Fault
from ....engine.student import Student
from ..harnessed import ARGUMENTS, faults_in, judge
from ..probing import caught, tree_in
from . import cases
from .cases import Validation
from .diagnoses import explain
from .repairs import REPAIRS


def judge_ties(student: Student, case: Validation) -> Iterator[Fault]:
    """A split that stays is a mistake of its own if a harmful one goes from the same place."""
    faults, harmful = list(judge(student, case)), student.fit(case.with_worse_leaves)
    if any(fault.rule == "ties" for fault in faults):
        if not faults_in(harmful, caught(harmful.call, student)):
            faults = [replace(fault, unless=()) if fault.rule == "ties" else fault for fault in faults]
        case.call(student)  # A report shows the last call.
    yield from faults


def judge_idea(student: Student, case: None) -> Iterator[Fault]:
    """Some tree must come back with another shape when only the validation labels change."""

    def size(case: Validation) -> int | None:
        tree = tree_in(caught(student.fit(case).call, student), 1)
        return len(tree.nodes) if tree else None

    if all(size(harmful) == size(useful) for harmful, useful in cases.contrasts()):
        yield Fault("What it prunes does not depend on the validation labels.", code="prunes-blindly")


def judge_both_ways(student: Student, case: Validation) -> Iterator[Fault]:
    """Here pruning too much fails the check at hand, just as pruning too little does."""
    return (replace(fault, rule=None) if fault.rule == "error" else fault for fault in judge(student, case))


PRUNETREE = Exercise(
    "prunetree",
    "Prune a tree on validation data",
    9,
    "prunetree.py",
    ("prunetree",),
    (
        Check(
            "pruning",
            "A harmful split goes, and a useful one stays",
            judge_both_ways,
            cases.pruning_cases,
            1.5,
            True,
        ),
        Check("copy", "What remains is as it was in T", judge, cases.copy_cases, 1),
        Check("ties", "A split that changes nothing goes", judge_ties, cases.tie_cases, 1),
        Check("upwards", "Pruning goes on upwards", judge, cases.upward_cases, 1.25),
        Check("error", "Validation error never rises", judge, cases.error_cases, 1.5),
        Check("root", "A tree may be, or become, a single leaf", special(judge), cases.root_cases, 0.75),
        Check("links", "Each node names its parent", judge, cases.link_cases, 0.25),
        Check(
            "layout",
            "Nodes may be in any order, with anything in unused cells",
            special(judge),
            cases.layout_cases,
        ),
        Check("arguments", ARGUMENTS, judge, cases.argument_cases, 0.5),
        Check("data", "It runs on heart", judge, cases.data_cases, 0.25),
        Check("idea", "The validation labels decide what goes", judge_idea, weight=0, central=True),
    ),
    uses=("evaltree",),
    explain=explain,
    repairs=REPAIRS,
)
