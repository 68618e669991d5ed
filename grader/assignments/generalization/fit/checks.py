"""`fit`: the tree is judged node by node, by the definition of information gain."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....engine.checks import Check, Exercise, Wrong
from ....engine.results import Fault, Figure, Note
from ....engine.student import Student
from ....trees.figures import MAX_DRAWN
from ....trees.growth import Growth
from ..distribution import distribution
from .cases import GROWING, PICTURED, STOPPING, error_cases, prediction_cases, split_cases
from .diagnoses import explain_fit
from .examples import Examples
from .idea import judge_idea
from .repairs import repairs_of
from .result import FUNCTION, fitted, usable_fit


def judge(student: Student, case: Examples) -> Iterator[Fault | Note]:
    try:
        result = fitted(student, FUNCTION, case)
    except Wrong as wrong:
        # If only equal rows with different labels make it fail, the other rules can be judged without them.
        fault, plain = student.with_evidence(wrong.fault), case.consistent()
        if np.array_equal(plain.y, case.y) or not usable_fit(student, plain):
            yield fault
            return
        yield replace(fault, rule="leaves")
        case, result = plain, fitted(student, FUNCTION, plain)
    growth = Growth(result.tree, case, None)
    yield from (fault for _, fault in result.findings(growth))
    if case is PICTURED and len(result.tree.nodes) <= MAX_DRAWN:
        training, true = result.training_error(case.X, case.y), distribution(4).error(result.tree)
        message = (
            "At k = 4 and m = 30, your tree has training error {training:.3f} and true error {true:.3f}."
        )
        params = {"training": training, "true": true}
        yield Note(message, figures=(_picture(growth),), code="fitted-tree", params=params)


def _picture(growth: Growth) -> Figure:
    """In the handout's terms, where the features start at X1."""
    nodes = [
        {
            "text": f"X{node.feature + 1}?" if node.children else f"Y = {node.prediction:g}",
            "label": f"m = {growth.masses[node.index]:g}",
            "children": [child.index for child in node.children],
            "edges": ["0", "1"] if node.children else [],
        }
        for node in growth.tree.nodes
    ]
    return Figure("tree", "Your tree, with the number of examples at each node", {"nodes": nodes})


FIT = Exercise(
    "fit",
    "Fit a tree by information gain",
    25,
    "fit.py",
    (FUNCTION,),
    (
        Check("growth", "A node is split until a leaf rule stops it", judge, lambda _: GROWING, 5, True),
        Check("links", "The matrix has the agreed form, parents included", judge, lambda _: [PICTURED], 1),
        Check("predictions", "Each node predicts its most common label", judge, prediction_cases, 4),
        Check("splits", "Each split has the greatest information gain", judge, split_cases, 7),
        Check("leaves", "Equal labels or equal rows make a leaf", judge, lambda _: STOPPING, 4),
        Check("error", "It returns its tree's training error", judge, error_cases, 3),
        Check("arguments", "The arguments are left as they were", judge, lambda _: [PICTURED]),
        Check("idea", "It grows by a measure, below the root too", judge_idea, weight=0, central=True),
    ),
    uses=("predict",),
    explain=explain_fit,
    repairs=repairs_of(FUNCTION),
)
