"""`id3tree` and `cart`: the same growth, under entropy and under squared loss."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ....engine.checks import Check, Exercise, Wrong, special
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.depth_limits import FIRST_DEPTH, fair_depth
from ....trees.generate import line
from ....trees.sample import Classes, Sample, Targets
from ....trees.tree import Node, Tree, read_tree
from ..harnessed import ARGUMENTS, Harnessed
from ..probing import caught, tree_in
from . import cases
from .cases import CLASSIFICATION, REGRESSION, Training, Trainings
from .diagnoses import explain
from .repairs import repairs


def grow(student: Student, case: Training) -> Tree:
    return read_tree(case.call(student), case.sample.X.shape[1])


def judge(student: Student, case: Training | Harnessed) -> Iterator[Fault]:
    if isinstance(case, Harnessed):
        yield from case.findings(student)
        return
    tree = caught(grow, student, case)
    if isinstance(tree, Wrong):
        yield from _without_equal_rows(student, case, tree)
    else:
        yield from (_with_excuse(case, node, fault) for node, fault in case.growth(tree).findings())


def _without_equal_rows(student: Student, case: Training, wrong: Wrong) -> Iterator[Fault]:
    """A crash that only equal rows cause breaks that leaf rule, and the other rows are still judged."""
    rest = case.distinct
    if wrong.fault.code != "raised" or len(rest.sample.y) == len(case.sample.y):
        raise wrong
    runs = not isinstance(caught(grow, student, rest), Wrong)
    if runs:
        yield from judge(student, rest)
    caught(case.call, student)  # A report shows the last call.
    if not runs:
        raise wrong
    yield replace(wrong.fault, rule="leaves")


def _with_excuse(case: Training, node: Node, fault: Fault) -> Fault:
    """Names the check whose mistake, if it is there, would cause this fault too."""
    X = case.sample.X
    is_plain_search = X.shape[1] == 1 and not node.depth and (np.diff(X[:, 0]) > 0).all()
    if fault.rule == "splits" and not is_plain_search:  # What is overlooked may also be all there is to cut.
        return replace(fault, unless=("growth",))
    if fault.code == "must-split-before-maxdepth":  # A limit on the number of nodes may strike at any depth.
        return replace(fault, unless=("depth",))
    return fault


def judge_idea(kind: type[Sample], student: Student, case: None) -> Iterator[Fault]:
    """A search with a slip in it may cut anywhere, but it does so by the labels and not by chance."""

    def trees(sizes: tuple[int, ...]) -> Iterator[Tree | None]:
        for size in sizes:
            training = student.fit(Training(kind.of(line(16), 1 + (np.arange(16) >= size))))
            yield tree_in(caught(training.call, student), 1)

    def cuts() -> list[float | None]:
        return [tree.root.cut // 1 if tree and tree.inner else None for tree in trees((3, 12, 7))]

    if (found := cuts()) != [2, 11, 6] and (len(set(found)) == 1 or found != cuts()):
        yield Fault("Where it cuts the root does not follow from the labels.", code="cuts-ignore-labels")
        return
    quarters = np.arange(40) // 10
    # With a slip, it may manage to cut one feature twice, or two features once, but not both.
    for X in (line(40), np.column_stack([quarters // 2, quarters % 2])):
        training = student.fit(Training(kind.of(X, 1 + quarters)))
        if (tree := tree_in(caught(training.call, student), X.shape[1])) and len(tree.inner) > 1:
            return
    yield Fault("It splits the root, and no node below it.", code="no-recursion")


def judge_unlimited(student: Student, case: Training) -> Iterator[Fault]:
    """A tree on the first rows shows how many more it is fair to ask for."""
    first = case.rows(slice(FIRST_DEPTH + 1))
    tree = grow(student, first)
    yield from first.growth(tree).faults()
    if len(case.sample.y) > len(first.sample.y):
        yield from judge(student, case.rows(slice(fair_depth(tree) + 1)))


def growth_checks(trainings: Trainings, prediction: str, measure: str) -> tuple[Check, ...]:
    return (
        Check("growth", "A node is split until a leaf rule stops it", judge, trainings.growth_cases, 2, True),
        Check("links", "Each node names its parent", judge, trainings.plain_cases, 0.5),
        Check("predictions", f"Each node predicts {prediction}", judge, trainings.prediction_cases, 1.5),
        Check("splits", f"Each split has the lowest {measure}", judge, trainings.split_cases, 2),
        Check("leaves", "Equal labels or equal rows make a leaf", judge, trainings.leaf_cases, 1),
        Check("depth", "The tree stops at maxdepth", special(judge), trainings.depth_cases, 1.5),
        Check(
            "unlimited",
            "maxdepth may be infinite, and is so by default",
            special(judge_unlimited),
            trainings.unlimited_cases,
            0.5,
        ),
    )


def idea_check(kind: type[Sample]) -> Check:
    return Check(
        "idea",
        "It cuts by the labels, and goes on below the root",
        partial(judge_idea, kind),
        weight=0,
        central=True,
    )


ID3TREE = Exercise(
    "id3tree",
    "Grow a tree by information gain",
    12,
    "id3tree.py",
    ("id3tree",),
    (
        *growth_checks(CLASSIFICATION, "its heaviest label", "entropy"),
        Check("weights", "Weights count in predictions and splits", special(judge), cases.weighted_cases, 2),
        Check("arguments", ARGUMENTS, judge, CLASSIFICATION.argument_cases, 0.5),
        Check("data", "It runs on iris, heart and digits", judge, cases.classification_data, 0.5),
        idea_check(Classes),
    ),
    uses=("evaltree",),
    explain=explain,
    repairs=repairs(Classes),
)

CART_TREE = Exercise(
    "cart_tree",
    "Grow a regression tree",
    4,
    "cart.py",
    ("cart",),
    (
        *growth_checks(REGRESSION, "the mean of its labels", "loss"),
        Check("arguments", ARGUMENTS, judge, REGRESSION.argument_cases, 0.5),
        Check("data", "It runs on cpu_performance", judge, cases.regression_data, 0.5),
        idea_check(Targets),
    ),
    uses=("bestsplit", "update", "evaltree"),
    explain=explain,
    repairs=repairs(Targets),
)
